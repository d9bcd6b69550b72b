package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.log.read.LogPages;
import dev.millrace.internal.removal.DataHolder;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.log.Direction;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The consumers' share of purges and retention. It works on the stores alone, so they need not run. */
record ConsumerPurge(Supplier<List<ConsumerStorage>> consumers) implements DataHolder {

    /** Finding a hold's first event takes a read, so a consumer with more holds is taken to need everything. */
    private static final int EXAMINED_HOLDS = 1_000;

    @Override
    public List<String> replaceStale(Position goal) {
        return List.of();
    }

    @Override
    public List<String> deleteLeftovers() {
        for (ConsumerStorage storage : consumers.get()) {
            storage.sweepOrFail();
            ConsumerEntry entry = storage.record().read();
            if (storage.exists(entry)) {
                Holds holds = storage.run(entry).holds();
                holds.all(PartitionSet.ALL).forEach(hold -> clear(storage.log(), holds, hold));
            }
        }
        return List.of();
    }

    @Override
    public Map<String, Optional<Position>> needs(RetentionRule rule) {
        Map<String, Optional<Position>> needs = new TreeMap<>();
        for (ConsumerStorage storage : consumers.get()) {
            ConsumerEntry entry = storage.record().read();
            if (storage.exists(entry)
                    && rule.floor().concerns(Objects.requireNonNullElse(entry.filter(), Filter.ALL))) {
                needs.put("consumer " + storage.name(), Optional.of(reached(storage.log(), storage.run(entry), rule)));
            }
        }
        return needs;
    }

    /** A hold keeps a handler's message, and the tag that it goes by. */
    private static void clear(LogReader log, Holds holds, Hold hold) {
        if (hold.read(log, 1, 1).isEmpty()) {
            holds.update(hold.key(), stored -> stored.map(now -> now.beyond(hold)));
        } else if (log.readStream(hold.stream(), hold.version(), Direction.FORWARD, 1, 1).stream()
                .anyMatch(failed -> failed.erased() || !failed.version().equals(hold.version()))) {
            holds.update(hold.key(), stored -> stored.map(Hold::withoutFailure));
        }
    }

    private static Position reached(LogReader log, Run run, RetentionRule rule) {
        // In this order, since a hold is stored before the checkpoint passes its event.
        Position passed = run.checkpoints().read().lowest(PartitionSet.ALL).position();
        List<Hold> holds = run.holds()
                .all(PartitionSet.ALL)
                .filter(hold -> hold.owed() instanceof Owed.OfTag
                        || hold.stream().value().startsWith(rule.streams()))
                .limit(EXAMINED_HOLDS + 1)
                .toList();
        return holds.size() > EXAMINED_HOLDS
                ? Position.START
                : holds.stream()
                        .flatMap(hold -> hold.read(log, 1, 1).stream())
                        .map(first -> LogPages.before(first.position()))
                        .reduce(passed, Position::min);
    }
}
