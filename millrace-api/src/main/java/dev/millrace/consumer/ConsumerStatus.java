package dev.millrace.consumer;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a consumer is doing, across the whole cluster. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class ConsumerStatus {
    private final String name;
    private final long lag;
    private final Duration lagAge;
    private final boolean paused;
    private final @Nullable Double throttle;
    private final @Nullable String error;

    public ConsumerStatus(
            @JsonProperty("name") String name,
            @JsonProperty("lag") long lag,
            @JsonProperty("lagAge") Duration lagAge,
            @JsonProperty("paused") boolean paused,
            @JsonProperty("throttle") @Nullable Double throttle,
            @JsonProperty("error") @Nullable String error) {
        this.name = name;
        this.lag = lag;
        this.lagAge = lagAge;
        this.paused = paused;
        this.throttle = throttle;
        this.error = error;
    }

    public String name() {
        return name;
    }

    /** How many events of the log it has yet to read, and how many wait in the streams that it holds back, of which it
     * counts about 20,000. */
    public long lag() {
        return lag;
    }

    /** How long ago the first of them was recorded. */
    public Duration lagAge() {
        return lagAge;
    }

    public boolean paused() {
        return paused;
    }

    public @Nullable Double throttle() {
        return throttle;
    }

    /** What this member's share of it is waiting for, such as a server that is down; or else why a stream is held back. */
    public @Nullable String error() {
        return error;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
