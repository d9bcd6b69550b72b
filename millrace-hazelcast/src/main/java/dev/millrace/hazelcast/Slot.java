package dev.millrace.hazelcast;

import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Mark;
import org.jspecify.annotations.Nullable;

/**
 * What lies beside one partition's entries in one map.
 *
 * @param size all entries, tombstones too
 */
record Slot(Mark mark, Census census, long size) {
    Slot with(Mark changed) {
        return new Slot(changed, census, size);
    }

    /** Returns this slot after one entry has given way to another; null stands for no entry. */
    Slot replacing(@Nullable StoredEntry held, @Nullable StoredEntry entry) {
        Census rest = held == null ? census : census.minus(held.census());
        return new Slot(
                mark,
                entry == null ? rest : rest.plus(entry.census()),
                size - (held == null ? 0 : 1) + (entry == null ? 0 : 1));
    }
}
