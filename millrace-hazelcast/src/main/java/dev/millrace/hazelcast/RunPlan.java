package dev.millrace.hazelcast;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Tally;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a plan over the partitions that one member holds. */
record RunPlan(String map, PartitionSet partitions, QueryPlan<?> plan, Position atLeast, long nowSecond, int nowNano)
        implements Request<Served<RunPlan.Tallied>> {
    /**
     * One member's part of the answer.
     *
     * @param tally a {@link Tally}, or its encoded form once it has travelled; null if a mark did not cover the position
     */
    record Tallied(@Nullable Object tally, Census census) {}

    @Override
    public Served<Tallied> serve(MemberService member) {
        return member.slots().read(partitions, here -> List.of(tally(member, here)));
    }

    private Tallied tally(MemberService member, PartitionSet here) {
        AtomicReferenceArray<@Nullable Slot> slots = member.slots().of(map);
        long documents = 0;
        long problems = 0;
        for (int partition = 0; partition < Partitions.COUNT; partition++) {
            if (here.contains(partition)) {
                Slot slot = slots.get(partition);
                if (slot == null || !Mark.covers(slot.mark(), atLeast)) {
                    return new Tallied(null, Census.EMPTY);
                }
                documents += slot.census().documents();
                problems += slot.census().problems();
            }
        }
        Tally<?> tally = plan.tally();
        offerRows(member.records(), here, tally);
        return new Tallied(tally, new Census(documents, problems));
    }

    private void offerRows(Records records, PartitionSet here, Tally<?> tally) {
        Instant now = Instant.ofEpochSecond(nowSecond, nowNano);
        BiConsumer<Data, StoredEntry> offer = (key, entry) -> {
            if (entry.isVisible(now) && here.contains(records.partitionOf(key))) {
                tally.add(new StoredRow(records, key, entry));
            }
        };
        Probes.of(plan.where())
                .ifPresentOrElse(
                        probes -> records.forEach(map, plan.schema(), probes, offer),
                        () -> here.forEach(partition -> records.forEach(map, partition, offer)));
    }

    /** Decodes only what the plan asks for. */
    private record StoredRow(Records records, Data pinnedKey, StoredEntry entry) implements QueryRow {
        @Override
        public String key() {
            return records.unpin(pinnedKey);
        }

        @Override
        public List<Object> values(int field) {
            return entry.values(field);
        }

        @Override
        public Json document() {
            return entry.body();
        }
    }
}
