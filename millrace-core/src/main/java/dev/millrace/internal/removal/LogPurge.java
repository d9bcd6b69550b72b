package dev.millrace.internal.removal;

import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Removal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins purges, and once every site has cleared its copies, blanks the events. Each step goes on from what the log says. */
record LogPurge(EventLog log, CatalogRecord<Agenda> agenda, Duration interval, InstantSource clock, Runnable onBegin) {

    private static final Logger LOG = LoggerFactory.getLogger(LogPurge.class);
    private static final Duration WHILE_WAITING = Duration.ofMillis(300);
    private static final Duration UNTIL_DUE = Duration.ofSeconds(1);
    private static final int EVENTS_A_TURN = 5_000;
    private static final int READS_A_TURN = 1_000;

    /** Does one step for requests that are not done, and returns how long to rest. */
    Duration step(Notices known, Instant pendingSince) {
        Agenda seen = agenda.read();
        if (!seen.isPurging(log.reader())) {
            if (seen.wanted() <= known.floors().purged() && clock.instant().isBefore(pendingSince.plus(interval))) {
                return UNTIL_DUE;
            }
            Agenda.Purge begun = ErasureRequest.read(log.store(), known.floors().purged(), Direction.FORWARD)
                    .takeWhile(request -> request.version().value() < known.erasures()
                            && seen.outdatedIn(request).isEmpty())
                    .reduce((earlier, later) -> later)
                    .map(last -> new Agenda.Purge(last.version().value() + 1, last.position()))
                    .orElse(null);
            if (begun == null) {
                return UNTIL_DUE;
            }
            if (agenda.update(now -> now.purge().equals(seen.purge()) ? now.with(begun) : now)
                    .purge()
                    .equals(begun)) {
                LOG.info("A purge begins, for the erasures up to position {}", begun.through());
            }
            onBegin.run();
            return WHILE_WAITING;
        }
        Agenda.Purge purge = seen.purge();
        if (seen.sites().values().stream()
                .anyMatch(site -> !site.blocking(purge.through()).isEmpty())) {
            return WHILE_WAITING;
        }
        if (known.floors().blanking().request() < purge.requests()) {
            blank(known, purge);
        } else {
            finish(known, purge);
        }
        return Duration.ZERO;
    }

    private void blank(Notices known, Agenda.Purge purge) {
        List<Removal> removals = new ArrayList<>();
        Floors.Cursor next = gather(known.floors().blanking(), purge, removals);
        new RemovalTurn(log)
                .take(known, known.floors(), purge.through(), removals, floors -> floors.withBlanking(next));
    }

    /** Finds a turn's worth of events, and returns where the next turn goes on. */
    private Floors.Cursor gather(Floors.Cursor from, Agenda.Purge purge, List<Removal> removals) {
        Floors.Cursor at = from;
        int reads = 0;
        Iterator<Event> requests = ErasureRequest.read(log.store(), from.request(), Direction.FORWARD)
                .iterator();
        while (at.request() < purge.requests() && requests.hasNext()) {
            Event request = requests.next();
            List<ErasureRequest.Versions> runs = ErasureRequest.of(request).runs();
            while (at.run() < runs.size()) {
                if (removals.size() >= EVENTS_A_TURN || ++reads > READS_A_TURN) {
                    return at;
                }
                ErasureRequest.Versions run = runs.get(at.run());
                long next = gather(
                        run, Math.max(at.version(), run.first()), new Blank(request.position(), false), removals);
                at = next > run.last()
                        ? new Floors.Cursor(at.request(), at.run() + 1, 0)
                        : new Floors.Cursor(at.request(), at.run(), next);
            }
            at = new Floors.Cursor(at.request() + 1, 0, 0);
        }
        return at;
    }

    /** Reads one page of a run, and returns the version after it. */
    private long gather(ErasureRequest.Versions run, long from, Blank blank, List<Removal> removals) {
        List<Event> events = log.store()
                .readStream(
                        run.stream(),
                        new Version(from),
                        Direction.FORWARD,
                        (int) Math.min(run.last() - from + 1, Limits.PAGE_ITEMS),
                        Limits.APPEND_BYTES);
        events.stream()
                .filter(event -> event.version().value() <= run.last() && !event.erased())
                .forEach(event -> removals.add(Removal.replacing(event, blank.applyTo(event))));
        return events.isEmpty()
                ? Long.MAX_VALUE
                : events.get(events.size() - 1).version().value() + 1;
    }

    private void finish(Notices known, Agenda.Purge purge) {
        log.store().dropSnapshots();
        log.store().compact();
        if (new RemovalTurn(log).close(known, known.floors().withPurged(purge.requests(), purge.through()))) {
            LOG.info("The erasures up to position {} are done", purge.through());
        }
    }
}
