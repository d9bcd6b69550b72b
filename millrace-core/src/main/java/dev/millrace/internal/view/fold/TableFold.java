package dev.millrace.internal.view.fold;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.view.Revision;
import java.util.Collection;
import java.util.List;

/**
 * A view's fold as one table of documents applies it. The table never sees the log change: it leaves out what was erased up to its
 * horizon, and takes everything else as it was written. If it is keyed by stream, a later request to erase is an event like any other,
 * on which the request's streams are folded anew.
 */
public final class TableFold {
    private static final int READ_EVENTS = 1_024;

    private final Projection projection;
    private final ViewOutline outline;
    private final Position horizon;
    private final RedactedLog log;

    /** Whether work on the table can go on from a position. */
    public enum Standing {
        SOUND,
        /** Retention is deleting what the work would read. */
        WAITING,
        /** Retention has deleted what the work needs, so its copy must be made again. */
        OVERTAKEN
    }

    /** Is thrown on meeting an event that the table needs as it was written, and that a purge has blanked. */
    public static final class Purged extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public TableFold(Projection projection, ViewOutline outline, Position horizon, RedactedLog log) {
        this.projection = projection;
        this.outline = outline;
        this.horizon = horizon;
        this.log = log.upTo(horizon);
    }

    /** Returns whether a view may take streams that retention shortens, by count or by age. */
    public static boolean bears(ViewOutline outline, Projection projection, boolean byAge) {
        return outline.isPartial() || (!byAge && projection.needsOnlyLast());
    }

    /** Returns the refusal of a view that does not. */
    public static MillraceException needsWholeHistory(Code code, ViewOutline outline, String streams) {
        return code.failure(
                "view " + outline.name() + " takes " + streams
                        + ", which retention shortens, so a rebuild would give other documents."
                        + " Give it other streams, or accept that with `history: partial` (in Java, partialHistory()) and a higher version."
                        + " Only a view with `fold: latest`, keyed by stream and without types, tags or newest, needs neither, and only under maxCount");
    }

    public Projection projection() {
        return projection;
    }

    /** Returns the log as the table sees it. */
    public RedactedLog log() {
        return log;
    }

    public Position horizon() {
        return horizon;
    }

    /** Returns the floors as they are now. Ask before reading the position that they are to be compared with. */
    public Floors floors() {
        return log.notices().floors();
    }

    /**
     * Judges a position by the floors.
     *
     * @throws MillraceException {@code history_expired} if not even a new table could be right
     */
    public Standing standingAt(Position position, Floors floors) {
        Standing standing = Standing.SOUND;
        for (Floor floor : floors.above(position, projection.filter())) {
            if (!bears(outline, projection, floor.byAge())) {
                throw needsWholeHistory(Code.HISTORY_EXPIRED, outline, floor.describe());
            }
            boolean isUnchanged = projection.needsOnlyLast() && !floor.byAge();
            if (!isUnchanged && floor.settledAt().equals(Position.END)) {
                return Standing.WAITING;
            }
            if ((isUnchanged ? floor.through() : floor.settledAt()).isAfter(horizon)) {
                standing = Standing.OVERTAKEN;
            }
        }
        return standing;
    }

    public boolean canGoOnAfter(Position position) {
        return standingAt(position, floors()) == Standing.SOUND;
    }

    /** Returns whether retention may have deleted events of a key. */
    public boolean isShortened(String key) {
        return !floors().concerning(projection.filter()).isEmpty()
                && (!projection.isKeyedByStream()
                        || projection.streamOf(key).filter(log::isShortened).isPresent());
    }

    /**
     * Returns the keys that an event changes.
     *
     * @throws Purged as that says
     */
    public Collection<String> keysOf(Event event) {
        if (!ErasureRequest.isRequest(event)) {
            checkNotPurged(event, horizon);
            return projection.keysOf(event);
        }
        if (!projection.isKeyedByStream() || !event.position().isAfter(horizon)) {
            return List.of();
        }
        ErasureRequest request = ErasureRequest.of(event);
        return request.mayConcern(projection.filter())
                ? request.streamsIn(projection.filter()).stream()
                        .map(projection::keyOf)
                        .toList()
                : List.of();
    }

    /** Takes a key's events in, in log order, skipping those that the document has seen. */
    public Document fold(Document document, List<Event> events) {
        Projection.KeyFold<?> folding = projection.resume(document);
        for (Event event : events) {
            folding = take(folding, event);
        }
        return folding.document();
    }

    /** Takes a key's next event in, and returns the fold to go on with. */
    public Projection.KeyFold<?> take(Projection.KeyFold<?> folding, Event event) {
        if (!ErasureRequest.isRequest(event)) {
            folding.take(event);
            return folding;
        }
        Document before = folding.document();
        if (before.revision().equals(Revision.NONE) || !event.position().isAfter(before.position())) {
            return folding;
        }
        Document anew = refold(before.key(), event.position());
        return projection.resume(new Document(
                before.key(), before.revision().next(), event.position(), anew.state(), anew.body(), anew.memo()));
    }

    private Document refold(String key, Position request) {
        Projection.KeyFold<?> folding = projection.resume(Document.unborn(key));
        for (Version from = Version.FIRST; ; ) {
            List<Event> events = log.upTo(request)
                    .readStream(
                            projection.streamOf(key).orElseThrow(),
                            from,
                            Direction.FORWARD,
                            READ_EVENTS,
                            Limits.EVENT_BYTES);
            for (Event event : events) {
                if (event.position().isAfter(request)) {
                    return folding.document();
                }
                checkNotPurged(event, request);
                if (!projection.keysOf(event).isEmpty()) {
                    folding.take(event);
                }
            }
            if (events.isEmpty()) {
                return folding.document();
            }
            from = events.get(events.size() - 1).version().next();
        }
    }

    /** A blank has lost its tags, so those count as matching. */
    private void checkNotPurged(Event event, Position leftOutUpTo) {
        Blank blank = Blank.of(event.payload());
        Filter filter = projection.filter();
        if (blank != null
                && blank.erasedBy().isAfter(leftOutUpTo)
                && new Filter(filter.streamPrefix(), filter.types()).matches(event)) {
            throw new Purged();
        }
    }
}
