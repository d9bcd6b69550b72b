package dev.millrace.internal.command;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.event.EventPayload;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.AsOf;
import dev.millrace.log.Event;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One loading of an entity. It always folds the first page, so a short entity costs one read and never has a snapshot. A longer
 * one goes on from its snapshot, and saves a new one if that left it a page's worth to fold.
 */
final class EntityLoad<T> {

    static final int PAGE_EVENTS = 1_024;
    private static final int SNAPSHOT_EVENTS = 100;
    private static final int SNAPSHOT_BYTES = 1 << 20;

    private final BoundEntity<T> entity;
    private final EntityHistory history;
    private final @Nullable AsOf moment;
    private @Nullable T state;
    private @Nullable Event last;
    private Instant latest = Instant.MIN;
    private boolean isPastMoment;
    private long unsavedEvents;
    private long unsavedBytes;

    /** Loads the entity as of a moment, or for null as it is now. */
    EntityLoad(CommandLog log, SnapshotStore snapshots, BoundEntity<T> entity, String subject, @Nullable AsOf moment) {
        this.entity = entity;
        this.history = EntityHistory.of(log, entity, subject);
        this.moment = moment;
        state = entity.definition().initial().get();
        long erasures = log.erasures();
        fold(history.next(SNAPSHOT_EVENTS));
        SnapshotSlot<T> slot = isDone() || !entity.definition().hasSnapshots() || erasures != log.erasures()
                ? null
                : SnapshotSlot.find(snapshots, entity, subject, state, erasures);
        if (slot != null) {
            slot.snapshot()
                    .filter(snapshot -> moment == null || moment.includes(snapshot.position(), snapshot.latest()))
                    .ifPresent(snapshot -> resume(slot, snapshot));
        }
        while (!isDone()) {
            fold(history.next(PAGE_EVENTS));
        }
        if (slot != null && moment == null && (unsavedEvents >= SNAPSHOT_EVENTS || unsavedBytes >= SNAPSHOT_BYTES)) {
            slot.save(state, requireNonNull(last), latest, erasures);
        }
    }

    @Nullable
    T state() {
        return state;
    }

    AppendCondition unchanged() {
        return history.unchanged();
    }

    private boolean isDone() {
        return isPastMoment || history.isAtEnd;
    }

    private void resume(SnapshotSlot<T> slot, Snapshot snapshot) {
        List<Event> later = history.nextAfter(snapshot, PAGE_EVENTS);
        if (later != null) {
            state = slot.stateOf(snapshot);
            latest = snapshot.latest();
            unsavedEvents = 0;
            unsavedBytes = 0;
            fold(later);
        }
    }

    private void fold(List<Event> events) {
        for (Event event : events) {
            if (moment != null && !moment.includes(event.position(), event.recordedAt())) {
                isPastMoment = true;
                return;
            }
            state = event.erased() ? state : entity.apply(state, event);
            last = event;
            latest = event.recordedAt().isAfter(latest) ? event.recordedAt() : latest;
            unsavedEvents++;
            // Asking for the size would run the upcasters of events that have no handler.
            unsavedBytes += EventPayload.from(event.payload()).isReady() ? event.size() : 0;
        }
    }
}
