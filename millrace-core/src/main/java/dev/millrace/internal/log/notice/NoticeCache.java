package dev.millrace.internal.log.notice;

import dev.millrace.internal.event.SystemStreams;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogReader;
import java.time.Instant;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a process's knowledge of the log's notices in step with the store's mark. It is safe for any number of threads. */
final class NoticeCache {
    private final LogReader store;
    private final AtomicLong purgesSeen = new AtomicLong();
    private volatile Known known = new Known(Notices.NONE, new HiddenEvents(), 0);

    /** @param rewinds the store's, when this was read */
    record Known(Notices notices, HiddenEvents hidden, long rewinds) {}

    NoticeCache(LogReader store) {
        this.store = store;
    }

    Known cached() {
        return known;
    }

    Known current() {
        Known last = known;
        return isCurrent(last) ? last : refresh();
    }

    /** Rises before the events that a purge has blanked are forgotten here. */
    long purgesSeen() {
        return purgesSeen.get();
    }

    private boolean isCurrent(Known last) {
        return last.notices.mark() == store.noticeMark() && last.rewinds == store.rewinds();
    }

    private synchronized Known refresh() {
        while (!isCurrent(known)) {
            Known read = read(known);
            if (read.rewinds == store.rewinds()) {
                known = read;
                break;
            }
        }
        return known;
    }

    private Known read(Known before) {
        long rewinds = store.rewinds();
        long mark = store.noticeMark();
        if (mark == 0) {
            return new Known(Notices.NONE, new HiddenEvents(), rewinds);
        }
        Optional<Event> last =
                store.readStream(SystemStreams.FLOORS, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1).stream()
                        .findFirst();
        Floors floors = last.map(Floors::of).orElse(Floors.NONE);
        Notices old = before.notices;
        boolean hasPurged = floors.purged() != old.floors().purged();
        boolean goesOn = !hasPurged && rewinds == before.rewinds && store.has(old.lastErasure());
        if (hasPurged) {
            purgesSeen.incrementAndGet();
        }
        HiddenEvents hidden = goesOn ? before.hidden : new HiddenEvents();
        long erasures = goesOn ? old.erasures() : floors.purged();
        Position lastErasure = goesOn ? old.lastErasure() : floors.purgedThrough();
        Instant pendingSince = goesOn ? old.pendingSince() : null;
        for (Iterator<Event> requests =
                        ErasureRequest.read(store, erasures, Direction.FORWARD).iterator();
                requests.hasNext();
                erasures++) {
            Event request = requests.next();
            hidden.add(request);
            lastErasure = request.position();
            pendingSince = pendingSince == null ? request.recordedAt() : pendingSince;
        }
        return new Known(
                new Notices(
                        mark,
                        erasures,
                        lastErasure,
                        pendingSince,
                        floors,
                        last.map(event -> event.version().value()).orElse(Batch.NO_VERSION),
                        last.map(Event::position).orElse(Position.START)),
                hidden,
                rewinds);
    }
}
