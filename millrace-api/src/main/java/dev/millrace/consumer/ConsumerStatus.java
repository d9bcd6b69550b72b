package dev.millrace.consumer;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import dev.millrace.log.Position;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a consumer is doing, across the whole cluster. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class ConsumerStatus {
    private final String name;
    private final Position position;
    private final long lag;
    private final Duration lagAge;
    private final long heldStreams;
    private final boolean paused;
    private final @Nullable Double throttle;
    private final @Nullable String error;

    public ConsumerStatus(
            @JsonProperty("name") String name,
            @JsonProperty("position") Position position,
            @JsonProperty("lag") long lag,
            @JsonProperty("lagAge") Duration lagAge,
            @JsonProperty("heldStreams") long heldStreams,
            @JsonProperty("paused") boolean paused,
            @JsonProperty("throttle") @Nullable Double throttle,
            @JsonProperty("error") @Nullable String error) {
        this.name = name;
        this.position = position;
        this.lag = lag;
        this.lagAge = lagAge;
        this.heldStreams = heldStreams;
        this.paused = paused;
        this.throttle = throttle;
        this.error = error;
    }

    public String name() {
        return name;
    }

    /** Up to where it has read the log, on all members. Held events may lie before it. */
    public Position position() {
        return position;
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

    /** How many streams wait behind an event that has failed, counted up to about 20,000. */
    public long heldStreams() {
        return heldStreams;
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
