package dev.millrace.hazelcast.request;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.hazelcast.storage.IndexProbes;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.hazelcast.storage.Slot;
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
        implements GridRequest<PartialAnswer<RunPlan.Tallied>> {
    /**
     * One member's part of the answer.
     *
     * @param tally a {@link Tally}, encoded if it came from another member; null if a mark did not cover the position
     */
    record Tallied(@Nullable Object tally, Census census) {}

    @Override
    public PartialAnswer<Tallied> serve(MemberService member) {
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
        offerRows(member.localMaps(), here, tally);
        return new Tallied(tally, new Census(documents, problems, 0));
    }

    private void offerRows(LocalMaps localMaps, PartitionSet here, Tally<?> tally) {
        Instant now = Instant.ofEpochSecond(nowSecond, nowNano);
        BiConsumer<Data, PackedEntry> offer = (key, entry) -> {
            if (entry.isVisible(now) && here.contains(localMaps.partitionOf(key))) {
                tally.add(new StoredRow(localMaps, key, entry));
            }
        };
        IndexProbes.of(plan.where())
                .ifPresentOrElse(
                        probes -> localMaps.forEach(map, plan.schema(), probes, offer),
                        () -> here.forEach(partition -> localMaps.forEach(map, partition, offer)));
    }

    /** Decodes only what the plan asks for. */
    private record StoredRow(LocalMaps localMaps, Data pinnedKey, PackedEntry entry) implements QueryRow {
        @Override
        public String key() {
            return localMaps.unpin(pinnedKey);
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
