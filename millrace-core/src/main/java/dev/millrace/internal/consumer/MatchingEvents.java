package dev.millrace.internal.consumer;

import dev.millrace.internal.log.read.CandidateCursor;
import dev.millrace.internal.log.read.LogPages;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the events that a filter takes between two positions, both inclusive, from the log's indexes where it can. */
final class MatchingEvents {
    private MatchingEvents() {}

    /** Reads as far as the result is taken, about so many events at a time. */
    static Stream<Event> in(LogReader log, Filter filter, Position first, Position last, int atATime) {
        var cursor = new CandidateCursor(
                log, List.of(new Clause(List.copyOf(filter.tags()), filter.types(), LogPages.before(first))));
        return Stream.generate(() -> cursor.isAtEnd() || !last.isAfter(cursor.head())
                        ? Optional.<List<Event>>empty()
                        : Optional.of(cursor.next(atATime)))
                .takeWhile(Optional::isPresent)
                .flatMap(candidates -> candidates.orElseThrow().stream())
                .filter(event -> filter.matches(event) && !event.position().isAfter(last));
    }
}
