package dev.millrace.internal.consumer;

import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A consumer as a backup holds it.
 *
 * @param position nothing at or before it is owed, so it lies before any event that is held
 * @param filter null if the consumer has not started since format 1
 * @param keyTag the prefix of the tag that it is keyed by; null for the stream
 */
public record SavedConsumer(
        String name,
        Position position,
        boolean paused,
        @Nullable Double throttle,
        @Nullable Filter filter,
        @Nullable String keyTag) {
    public SavedConsumer {
        Names.checkName("consumer", name);
        Objects.requireNonNull(position);
        if (throttle != null) {
            Pace.checkRate(throttle);
        }
    }

    public SavedConsumer at(Position other) {
        return new SavedConsumer(name, other, paused, throttle, filter, keyTag);
    }
}
