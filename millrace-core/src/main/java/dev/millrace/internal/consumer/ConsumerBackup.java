package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Optional;

/** Takes a consumer out of the catalog for a backup, and puts one into it from a backup. */
record ConsumerBackup(ConsumerStorage storage) {

    /** Returns nothing if the consumer has been dropped. */
    Optional<SavedConsumer> save() {
        return storage.attempt(entry -> {
            Optional<SavedConsumer> saved = storage.exists(entry) ? Optional.of(saved(entry)) : Optional.empty();
            return storage.isCurrent(entry) ? Optional.of(saved) : Optional.empty();
        });
    }

    /** Replaces any consumer of that name. Members that run it find the new run as they find a reset. */
    void restore(SavedConsumer saved) {
        RedactedLog log = storage.log();
        if (!log.has(saved.position())) {
            throw Code.UNKNOWN_POSITION.failure("this log has no event at position " + saved.position()
                    + "; give consumer " + saved.name() + " the position that its event has here");
        }
        Progress start =
                new Progress(log.id(), List.of()).raise(PartitionSet.ALL, Checkpoint.at(log, saved.position()));
        Filter filter = saved.filter();
        FilterHistory history = filter == null
                ? FilterHistory.NONE
                : new FilterHistory(saved.history()).upTo(saved.position()).continuing(saved.position(), filter);
        Position head = log.head();
        storage.attempt(seen -> storage.beginRun(
                seen,
                start,
                partition -> false,
                entry -> new ConsumerEntry(
                        saved.name(),
                        new Pace(saved.paused(), saved.throttle()),
                        entry.run(),
                        false,
                        filter,
                        saved.keyTag(),
                        history,
                        List.of(),
                        head)));
    }

    private SavedConsumer saved(ConsumerEntry entry) {
        Run run = storage.run(entry);
        // In this order, since a hold is stored before the checkpoint passes its event.
        Position passed =
                run.checkpoints().readChecked().lowest(PartitionSet.ALL).position();
        Position position = run.holds().lower(passed, storage.log());
        return new SavedConsumer(
                entry.name().isEmpty() ? storage.name() : entry.name(),
                position,
                entry.pace().paused(),
                entry.pace().perSecond(),
                entry.filter(),
                entry.keyTag(),
                entry.history().upTo(position).stretches());
    }
}
