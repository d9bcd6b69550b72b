package dev.millrace.internal.log.read;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Cuts pages from the events that match a query. It reads one match beyond the page, which is how it knows the end. */
public final class QueryPages {

    private QueryPages() {}

    /**
     * Reads the events of some clauses that also pass an exact test.
     *
     * @param onNext is given the first match that did not fit, if there is one
     */
    private static Matches read(
            LogReader store, List<Clause> clauses, Predicate<Event> test, int limit, Consumer<Event> onNext) {
        ReadScope scope = ReadScope.current();
        var page = new EventBuffer(limit, Limits.PAGE_BYTES);
        var cursor = new CandidateCursor(store, clauses);
        for (int least = 1; ; least = Math.min(4 * least, Limits.PAGE_ITEMS)) {
            List<Event> candidates = cursor.next(Math.max(least, page.room() + 1));
            for (Event event : candidates) {
                if (test.test(event)) {
                    if (!page.hasRoom()) {
                        onNext.accept(event);
                        return new Matches(
                                page.events(),
                                page.events().get(page.events().size() - 1).position(),
                                false);
                    }
                    scope.memory().add(LogPages.footprint(event));
                    page.add(event);
                }
            }
            if (cursor.isAtEnd()) {
                return new Matches(page.events(), cursor.head(), true);
            }
            LogPages.giveWay(scope, candidates);
        }
    }

    /** Reads a page as {@link dev.millrace.log.Log#query} does, but of events as they are stored. */
    public static Matches ofQuery(RedactedLog store, StoredCriteria query, Position after, int limit) {
        long rewinds;
        Matches page;
        // A head from after a failover would vouch for events that were lost in it.
        do {
            rewinds = store.rewinds();
            page = read(store, query.clauses(after), query::matches, limit, next -> {});
        } while (rewinds != store.rewinds());
        PositionCheck.checkExactly(store, after);
        store.notices().floors().checkNoneMatched(query.clauses(after));
        return page;
    }

    /** Reads forward as {@link LogPages#ofLog} does, but only the events that have some tags. */
    public static Page<Position> ofTags(LogReader store, Filter stored, Predicate<Event> test, Range<Position> range) {
        Position from = Objects.requireNonNullElse(range.from(), Position.START);
        Position after = from.equals(Position.START) ? from : LogPages.before(from);
        var next = new AtomicReference<Position>();
        Matches page = read(
                store,
                List.of(new Clause(List.copyOf(stored.tags()), stored.types(), after)),
                test,
                range.limit(),
                event -> next.set(event.position()));
        if (!page.end()) {
            return new Page<>(page.events(), next.get(), false);
        }
        return new Page<>(
                page.events(), page.head().isAfter(after) ? page.head().next() : from, true);
    }
}
