package dev.millrace.hazelcast.storage;

import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Mark;
import org.jspecify.annotations.Nullable;

/**
 * The mark and the counts of one partition of one map.
 *
 * @param size all entries, including tombstones
 */
public record Slot(Mark mark, Census census, long size) {
    Slot with(Mark changed) {
        return new Slot(changed, census, size);
    }

    /** Returns this slot after one entry has replaced another; null stands for no entry. */
    public Slot replacing(@Nullable PackedEntry held, @Nullable PackedEntry entry) {
        Census rest = held == null ? census : census.minus(held.census());
        return new Slot(
                mark,
                entry == null ? rest : rest.plus(entry.census()),
                size - (held == null ? 0 : 1) + (entry == null ? 0 : 1));
    }
}
