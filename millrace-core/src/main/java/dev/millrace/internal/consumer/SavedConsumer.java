package dev.millrace.internal.consumer;

import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer as a backup holds it.
 *
 * @param position nothing at or before it is owed, so it lies before any event that is held
 * @param filter null if the consumer has not started since format 1
 * @param keyTag the prefix of the tag that it is keyed by; null for the stream
 * @param history the filters under which it has passed the log
 */
public record SavedConsumer(
        String name,
        Position position,
        boolean paused,
        @Nullable Double throttle,
        @Nullable Filter filter,
        @Nullable String keyTag,
        List<FilterHistory.Stretch> history) {
    public SavedConsumer {
        Names.checkName("consumer", name);
        Objects.requireNonNull(position);
        history = List.copyOf(history);
        if (throttle != null) {
            Pace.checkRate(throttle);
        }
    }

    /** Returns the positions that it names. */
    public Stream<Position> positions() {
        return Stream.concat(
                Stream.of(position), history.stream().flatMap(each -> Stream.of(each.after(), each.through())));
    }

    /** Returns it with the positions that the same events have in another log. */
    public SavedConsumer moved(UnaryOperator<Position> move) {
        return new SavedConsumer(
                name,
                move.apply(position),
                paused,
                throttle,
                filter,
                keyTag,
                history.stream()
                        .map(each -> new FilterHistory.Stretch(
                                move.apply(each.after()), move.apply(each.through()), each.filters()))
                        .toList());
    }

    /** Returns it as it waits for the log to be restored. */
    public SavedConsumer waiting() {
        return new SavedConsumer(name, Position.START, true, throttle, filter, keyTag, List.of());
    }
}
