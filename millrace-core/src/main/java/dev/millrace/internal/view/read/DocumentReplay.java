package dev.millrace.internal.view.read;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.log.read.PositionCheck;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.log.AsOf;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Revision;
import java.util.List;
import java.util.function.Predicate;

/** Folds one key's events up to a moment, a batch at a time. For one thread. */
final class DocumentReplay {
    private final Projection projection;
    private final String key;
    private final AsOf moment;
    private final Projection.KeyFold<?> fold;

    private DocumentReplay(Projection projection, String key, AsOf moment) {
        this.projection = projection;
        this.key = key;
        this.moment = moment;
        this.fold = projection.resume(Document.unborn(key));
    }

    static Document of(RedactedLog log, Projection projection, String key, AsOf moment) {
        long rewinds;
        Document document;
        // After a failover, what has been folded so far may be lost events.
        do {
            rewinds = log.rewinds();
            var events = new KeyEvents(log, projection, key, lastPosition(log, moment));
            document = new DocumentReplay(projection, key, moment).run(events);
        } while (rewinds != log.rewinds());
        List<Floor> floors = log.notices().floors().concerning(projection.filter());
        boolean isExact = projection.needsOnlyLast() && !document.revision().equals(Revision.NONE);
        if (!floors.isEmpty()
                && !isExact
                && (!projection.isKeyedByStream()
                        || projection.streamOf(key).filter(log::isShortened).isPresent())) {
            throw Code.HISTORY_EXPIRED.failure(
                    floors.get(0).isPrivate()
                            ? "the source keeps only the last state of each row, so this document's past is not known; read it as it is now, or from now on use a new source with `keep: all`"
                            : "retention has deleted events of " + floors.get(0).describe()
                                    + " that this document was folded from, so its past is not known; read it as it is now");
        }
        return document;
    }

    private static Position lastPosition(LogReader log, AsOf moment) {
        if (moment instanceof AsOf.AtPosition at) {
            PositionCheck.checkExactly(log, at.last());
            return at.last();
        }
        return log.head();
    }

    private Document run(KeyEvents events) {
        feed(events, this::take);
        return fold.document();
    }

    /** Passes events to code of the view's, on a stack that is deep enough for that, for as long as it returns true. */
    static void feed(KeyEvents events, Predicate<Event> taker) {
        ReadScope scope = ReadScope.current();
        for (boolean goesOn = true; goesOn && events.hasMore(); ) {
            List<Event> batch = events.next();
            long bytes = batch.stream().mapToLong(Event::size).sum();
            scope.memory().add(bytes);
            goesOn = batch.isEmpty()
                    || DeepStack.call(
                            "replay",
                            () -> batch.stream().allMatch(event -> {
                                ReadScope.current().check();
                                return taker.test(event);
                            }));
            scope.memory().add(-bytes);
        }
    }

    /** Returns false at the key's first event that lies beyond the moment. */
    private boolean take(Event event) {
        if (projection.keysOf(event).contains(key)) {
            if (!moment.includes(event.position(), event.recordedAt())) {
                return false;
            }
            fold.take(event);
        }
        return true;
    }
}
