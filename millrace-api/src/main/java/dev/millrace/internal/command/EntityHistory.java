package dev.millrace.internal.command;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.Blank;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one entity's events, oldest first. For one thread. */
abstract class EntityHistory {

    boolean isAtEnd;

    static EntityHistory of(CommandLog log, BoundEntity<?> entity, String subject) {
        return entity.definition().isByTag() ? new OfQuery(log, entity.query(subject)) : new OfStream(log, subject);
    }

    abstract List<Event> next(int limit);

    /** Reads the page after a snapshot's event, and goes on from there; or returns null if the log has lost that event. */
    abstract @Nullable List<Event> nextAfter(Snapshot snapshot, int limit);

    /** Returns the condition that nothing has followed what has been read. */
    abstract AppendCondition unchanged();

    /** The events of one stream. */
    private static final class OfStream extends EntityHistory {

        private final CommandLog log;
        private final String stream;
        private Version next = Version.FIRST;

        OfStream(CommandLog log, String stream) {
            this.log = log;
            this.stream = stream;
        }

        @Override
        List<Event> next(int limit) {
            return pass(next, log.read(stream, Range.forward(next).limit(limit)));
        }

        @Override
        @Nullable
        List<Event> nextAfter(Snapshot snapshot, int limit) {
            Page<Version> page =
                    log.read(stream, Range.forward(snapshot.version()).limit(limit));
            boolean isThere =
                    !page.events().isEmpty() && page.events().get(0).position().equals(snapshot.position());
            return isThere
                    ? pass(snapshot.version(), page).subList(1, page.events().size())
                    : null;
        }

        @Override
        AppendCondition unchanged() {
            return AppendCondition.stream(
                    stream, next.equals(Version.FIRST) ? Expected.none() : Expected.version(next.value() - 1));
        }

        private List<Event> pass(Version from, Page<Version> page) {
            long due = from.value();
            for (Event event : page.events()) {
                if (event.version().value() != due++ || Blank.hasExpired(event)) {
                    throw Code.HISTORY_EXPIRED.failure(
                            "retention has deleted events of stream " + stream
                                    + ", so its state cannot be folded; keep the streams of entities out of retention, or read a view");
                }
            }
            next = requireNonNull(page.next());
            isAtEnd = page.end();
            return page.events();
        }
    }

    /** The events that match a query. */
    static final class OfQuery extends EntityHistory {

        private final CommandLog log;
        private final Criteria query;
        private Position head = Position.START;

        OfQuery(CommandLog log, Criteria query) {
            this.log = log;
            this.query = query;
        }

        @Override
        List<Event> next(int limit) {
            return pass(log.query(query, head, limit));
        }

        @Override
        @Nullable
        List<Event> nextAfter(Snapshot snapshot, int limit) {
            try {
                return pass(log.query(query, snapshot.position(), limit));
            } catch (MillraceException e) {
                if (e.code() == Code.UNKNOWN_POSITION) {
                    return null;
                }
                throw e;
            }
        }

        @Override
        AppendCondition unchanged() {
            return AppendCondition.noMatch(query, head);
        }

        private List<Event> pass(Matches page) {
            head = page.head();
            isAtEnd = page.end();
            return page.events();
        }
    }
}
