package dev.millrace.hazelcast.request;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.document.Document;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Mark;
import dev.millrace.view.Revision;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The requests that are served on their partition's thread, and under its lock. */
final class PartitionRequests {
    private PartitionRequests() {}

    /** A request about one partition of one map. */
    interface OnPartition<R> extends GridRequest<R> {
        String map();

        int partition();

        R serve(MemberService member, Slot slot);

        /** Returns the answer of a partition that has no mark, and so no entries. */
        R unmarked();

        @Override
        default R serve(MemberService member) {
            return member.slots().locked(partition(), () -> {
                Slot slot = member.slots().get(map(), partition());
                return slot == null ? unmarked() : serve(member, slot);
            });
        }
    }

    /** What became of a partition's entries: all were admitted, some were not, or the member had no room for one. */
    record PutOutcome(boolean admittedAll, boolean isFull) {}

    record PutEntries(String map, int partition, long token, List<IndexedField> indexes, List<KeyedEntry> entries)
            implements OnPartition<PutOutcome> {

        @Override
        public PutOutcome serve(MemberService member, Slot slot) {
            LocalMaps localMaps = member.localMaps();
            localMaps.index(map, indexes);
            boolean admittedAll = true;
            Slot now = slot;
            try {
                for (KeyedEntry keyed : entries) {
                    Revision revision = keyed.entry().revision();
                    Data key = localMaps.pin(keyed.key());
                    PackedEntry held = localMaps.get(map, key);
                    if (!Mark.admits(slot.mark(), token, revision)) {
                        admittedAll = false;
                    } else if (held == null || revision.supersedes(held.revision())) {
                        Slot next = now.replacing(held, keyed.entry());
                        long growth = next.census().bytes() - slot.census().bytes();
                        if (growth > 0 && !member.slots().hasRoomFor(growth)) {
                            return new PutOutcome(false, true);
                        }
                        localMaps.set(map, key, keyed.entry());
                        now = next;
                    }
                }
            } finally {
                member.slots().set(map, partition, now);
            }
            return new PutOutcome(admittedAll, false);
        }

        @Override
        public PutOutcome unmarked() {
            return new PutOutcome(false, false);
        }
    }

    record Replace(
            String map,
            int partition,
            List<IndexedField> indexes,
            String key,
            @Nullable Revision seen,
            @Nullable PackedEntry replacement)
            implements OnPartition<Boolean> {
        @Override
        public Boolean serve(MemberService member, Slot slot) {
            Data pinned = member.localMaps().pin(key);
            PackedEntry held = member.localMaps().get(map, pinned);
            if (slot.mark().isEvicted() || !Objects.equals(seen, held == null ? null : held.revision())) {
                return false;
            }
            member.localMaps().index(map, indexes);
            member.localMaps().set(map, pinned, replacement);
            member.slots().set(map, partition, slot.replacing(held, replacement));
            return true;
        }

        @Override
        public Boolean unmarked() {
            return false;
        }
    }

    record ListEntries(String map, int partition, boolean onlyProblems) implements OnPartition<List<KeyedEntry>> {
        @Override
        public List<KeyedEntry> serve(MemberService member, Slot slot) {
            var entries = new ArrayList<KeyedEntry>();
            if (!onlyProblems || slot.census().problems() > 0) {
                member.localMaps().forEach(map, partition, (key, entry) -> {
                    if (!onlyProblems || entry.census().problems() > 0) {
                        entries.add(new KeyedEntry(member.localMaps().unpin(key), entry));
                    }
                });
            }
            return entries;
        }

        @Override
        public List<KeyedEntry> unmarked() {
            return List.of();
        }
    }

    /** Removes the tombstones below the floor and up to {@code count} other entries there, and answers with the size. */
    record Trim(String map, int partition, long count) implements OnPartition<Long> {
        @Override
        public Long serve(MemberService member, Slot slot) {
            Slot now = slot;
            long left = count;
            for (Map.Entry<Data, PackedEntry> old : belowFloor(member, this, slot, count > 0)) {
                if (old.getValue().state() == Document.State.DELETED || left-- > 0) {
                    member.localMaps().set(map, old.getKey(), null);
                    now = now.replacing(old.getValue(), null);
                }
            }
            member.slots().set(map, partition, now);
            return now.size();
        }

        @Override
        public Long unmarked() {
            return 0L;
        }
    }

    /** Answers with the lowest revisions below the floor. */
    record Oldest(String map, int partition, long count) implements OnPartition<long[]> {
        @Override
        public long[] serve(MemberService member, Slot slot) {
            return belowFloor(member, this, slot, true).stream()
                    .limit(count)
                    .mapToLong(old -> old.getValue().revision().value())
                    .toArray();
        }

        @Override
        public long[] unmarked() {
            return new long[0];
        }
    }

    record Readmit(String map, int partition) implements OnPartition<Boolean> {

        @Override
        public Boolean serve(MemberService member, Slot slot) {
            if (slot.mark().isEvicted()) {
                member.slots().drop(map, partition);
            }
            return true;
        }

        @Override
        public Boolean unmarked() {
            return false;
        }
    }

    /** Frees a partition, and leaves it the mark of an evicted one or none. */
    record Free(String map, int partition, boolean evicts) implements GridRequest<Boolean> {

        @Override
        public Boolean serve(MemberService member) {
            return member.slots().locked(partition, () -> {
                member.free(map, partition);
                if (evicts) {
                    member.slots().set(map, partition, new Slot(Mark.EVICTED, Census.EMPTY, 0));
                }
                return true;
            });
        }
    }

    /** Returns the tombstones, or all entries, that lie below the floor, lowest revision first. */
    private static List<Map.Entry<Data, PackedEntry>> belowFloor(
            MemberService member, OnPartition<?> where, Slot slot, boolean all) {
        var old = new ArrayList<Map.Entry<Data, PackedEntry>>();
        if (all || slot.size() > slot.census().documents()) {
            member.localMaps().forEach(where.map(), where.partition(), (key, entry) -> {
                if (entry.revision().value() < slot.mark().floor()
                        && (all || entry.state() == Document.State.DELETED)) {
                    old.add(Map.entry(key, entry));
                }
            });
        }
        old.sort(Comparator.comparingLong(entry -> entry.getValue().revision().value()));
        return old;
    }
}
