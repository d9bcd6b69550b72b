package dev.millrace.foundationdb;

import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.Tuple;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Makes a transaction conflict with any that commits, after it began, an event that one of its clauses matches.
 *
 * <p>The index's own keys end in a versionstamp, which is unknown until the commit. So each event writes a conflict key for each
 * tag with its type, and one for its type alone, and each clause reads those of one of its tags. A needless conflict only costs a
 * retry, in which the clauses are checked again.
 */
final class TagConflicts {

    /** Conflict keys count towards a transaction's size, so beyond this many it conflicts on the whole subspace. */
    private static final int MOST_KEYS = 2_048;

    private static final String NO_TAG = "";

    private TagConflicts() {}

    static void add(Transaction transaction, Subspace conflicts, Batch batch) {
        Set<Tuple> written = new HashSet<>();
        for (Batch.Entry entry : batch.entries()) {
            written.add(Tuple.from(NO_TAG.hashCode(), entry.type().hashCode()));
            entry.tags()
                    .forEach(tag ->
                            written.add(Tuple.from(tag.hashCode(), entry.type().hashCode())));
        }
        Set<Tuple> read = new HashSet<>();
        for (Clause clause : batch.absent()) {
            Tuple tag =
                    Tuple.from((clause.tags().isEmpty() ? NO_TAG : clause.tags().get(0)).hashCode());
            if (clause.types().isEmpty()) {
                read.add(tag);
            }
            clause.types().forEach(type -> read.add(tag.add(type.hashCode())));
        }
        addRanges(conflicts, written, transaction::addWriteConflictRange);
        addRanges(conflicts, read, transaction::addReadConflictRange);
    }

    private static void addRanges(Subspace conflicts, Set<Tuple> prefixes, BiConsumer<byte[], byte[]> add) {
        for (Tuple prefix : prefixes.size() > MOST_KEYS ? Set.of(new Tuple()) : prefixes) {
            add.accept(conflicts.pack(prefix), conflicts.range(prefix).end);
        }
    }
}
