package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Catalog;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Sweep;
import dev.millrace.log.Filter;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One consumer's record, and the runs that it names. It is safe for any number of threads. */
final class ConsumerStorage {
    static final String PREFIX = "consumer.";

    private static final String LEASE_PREFIX = "lease/";

    private final String base;
    private final DocumentStore store;
    private final RedactedLog log;
    private final CatalogRecord<ConsumerEntry> record;
    private volatile @Nullable Run opened;

    ConsumerStorage(String name, DocumentStore store, RedactedLog log) {
        this.base = PREFIX + name.toLowerCase(Locale.ROOT);
        this.store = store;
        this.log = log;
        this.record =
                new CatalogRecord<>(new Records<>(store.catalog(), new ConsumerFormat()), base, ConsumerEntry.ABSENT);
    }

    /** Returns the names, in lower case, of the consumers that exist or have been dropped. */
    static List<String> namesIn(Catalog catalog) {
        return Stream.of(PREFIX, Checkpoints.PREFIX + PREFIX)
                .flatMap(prefix -> catalog.list(prefix).keySet().stream().map(name -> name.substring(prefix.length())))
                .filter(Names::isName)
                .distinct()
                .sorted()
                .toList();
    }

    CatalogRecord<ConsumerEntry> record() {
        return record;
    }

    RedactedLog log() {
        return log;
    }

    String name() {
        return base.substring(PREFIX.length());
    }

    boolean isShared() {
        return store.isShared();
    }

    boolean exists(ConsumerEntry entry) {
        return entry.run().equals(Run.FORMAT_1)
                ? store.catalog().get(Checkpoints.PREFIX + base).isPresent()
                : !entry.isDropped();
    }

    /** Returns the group of the members that run it with one filter. */
    String groupOf(Filter filter) {
        return "millrace." + base + "." + ConsumerFormat.idOf(filter);
    }

    Lease leaseOf(Filter filter, InstantSource clock) {
        return new Lease(store.catalog(), LEASE_PREFIX + base + "." + ConsumerFormat.idOf(filter), clock);
    }

    Run run(ConsumerEntry entry) {
        Run run = opened;
        if (run == null || !run.id().equals(entry.run())) {
            run = open(entry.run());
            opened = run;
        }
        return run;
    }

    /** Does something with the present record, and again if it gives nothing or fails because its run has ended. */
    <T> T attempt(Function<ConsumerEntry, Optional<T>> action) {
        while (true) {
            ConsumerEntry seen = record.read();
            try {
                Optional<T> result = action.apply(seen);
                if (result.isPresent()) {
                    return result.get();
                }
            } catch (MillraceException e) {
                if (isCurrent(seen)) {
                    throw e;
                }
            }
        }
    }

    boolean isCurrent(ConsumerEntry seen) {
        return record.read().run().equals(seen.run());
    }

    /**
     * Prepares a run, and then switches to it in one write. Returns nothing if another run has begun meanwhile.
     *
     * @param keepsHold says of a partition whether its held events, up to the new checkpoint, are still owed
     */
    Optional<ConsumerEntry> beginRun(
            ConsumerEntry seen, Progress start, IntPredicate keepsHold, UnaryOperator<ConsumerEntry> change) {
        Run next = open(Run.idAfter(seen.run()));
        next.beginAt(start);
        PartitionSet kept = PartitionSet.where(keepsHold);
        if (!kept.isEmpty()) {
            run(seen)
                    .holds()
                    .all(kept)
                    .forEach(hold ->
                            hold.upTo(start.of(Partitions.of(hold.key())), log).ifPresent(next.holds()::add));
        }
        ConsumerEntry now = record.update(
                entry -> entry.run().equals(seen.run()) ? change.apply(entry).withRun(next.id()) : entry);
        sweep();
        return Optional.of(now).filter(entry -> entry.run().equals(next.id()));
    }

    /** Deletes the runs that have ended. One with a higher number than the record's is being prepared. */
    void sweep() {
        try {
            sweepOrFail();
        } catch (MillraceException storeIsDown) {
            // Nothing reads them, and each start sweeps again.
        }
    }

    void sweepOrFail() {
        Catalog catalog = store.catalog();
        Supplier<Predicate<String>> needed = () -> {
            String current = record.read().run();
            return name -> {
                String id = name.equals(base) ? Run.FORMAT_1 : name.substring(base.length() + 1);
                return id.equals(current) || Run.numberOf(id) > Run.numberOf(current);
            };
        };
        Sweep.run(ofRuns(store.tables().stream()), needed, store::drop);
        Sweep.run(
                ofRuns(catalog.list(Checkpoints.PREFIX + base).keySet().stream()
                        .map(name -> name.substring(Checkpoints.PREFIX.length()))),
                needed,
                name -> catalog.delete(Checkpoints.PREFIX + name));
    }

    void deleteLeases() {
        store.catalog().list(LEASE_PREFIX + base + ".").keySet().forEach(store.catalog()::delete);
    }

    private List<String> ofRuns(Stream<String> names) {
        return names.filter(name -> name.equals(base) || name.startsWith(base + "."))
                .toList();
    }

    private Run open(String id) {
        String name = id.equals(Run.FORMAT_1) ? base : base + "." + id;
        return new Run(id, new Checkpoints(store.catalog(), log, name), new Holds(store.table(name)));
    }
}
