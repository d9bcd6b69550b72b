package dev.millrace.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.log.Position;
import org.jspecify.annotations.Nullable;

/** The JSON form of a consumer's status. */
public record ConsumerJson(
        String name,
        Position position,
        long lag,
        double lagSeconds,
        long heldStreams,
        boolean paused,
        @Nullable Double throttle,
        @Nullable String error) {
    public static ConsumerJson of(ConsumerStatus status) {
        return new ConsumerJson(
                status.name(),
                status.position(),
                status.lag(),
                requireNonNull(WireJson.seconds(status.lagAge())),
                status.heldStreams(),
                status.paused(),
                status.throttle(),
                status.error());
    }

    public ConsumerStatus toStatus() {
        return new ConsumerStatus(
                name,
                position,
                lag,
                requireNonNull(WireJson.duration(lagSeconds)),
                heldStreams,
                paused,
                throttle,
                error);
    }
}
