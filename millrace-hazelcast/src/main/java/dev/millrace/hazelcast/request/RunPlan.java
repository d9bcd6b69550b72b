package dev.millrace.hazelcast.request;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.hazelcast.storage.StoredRow;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Tally;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Runs a plan over the partitions that one member holds. */
record RunPlan(String map, PartitionSet partitions, QueryPlan<?> plan, Position atLeast, long nowSecond, int nowNano)
        implements GridRequest<PartialAnswer<RunPlan.Tallied>> {
    /**
     * One member's part of the answer.
     *
     * @param tally a {@link Tally}, encoded if it came from another member; null if a mark did not cover the position
     */
    record Tallied(@Nullable Object tally, long problems) {}

    @Override
    public PartialAnswer<Tallied> serve(MemberService member) {
        return member.slots().read(partitions, here -> List.of(tally(member, here)));
    }

    private Tallied tally(MemberService member, PartitionSet here) {
        AtomicReferenceArray<@Nullable Slot> slots = member.slots().of(map);

        long problems = 0;
        for (int partition = 0; partition < Partitions.COUNT; partition++) {
            if (here.contains(partition)) {
                Slot slot = slots.get(partition);
                if (slot == null || !Mark.covers(slot.mark(), atLeast)) {
                    return new Tallied(null, 0);
                }

                problems += slot.census().problems();
            }
        }
        Instant now = Instant.ofEpochSecond(nowSecond, nowNano);
        LocalMaps localMaps = member.localMaps();
        Tally<?> tally = localMaps.windows().page(map, here, plan, now).orElseGet(() -> scan(localMaps, here, now));
        return new Tallied(tally, problems);
    }

    private Tally<?> scan(LocalMaps localMaps, PartitionSet here, Instant now) {
        Tally<?> tally = plan.tally();
        localMaps.forEach(map, here, plan, (key, entry) -> {
            if (entry.isVisible(now)) {
                tally.add(new StoredRow(localMaps, key, entry));
            }
        });
        return tally;
    }
}
