package dev.millrace.spi.log;

import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * What one commit stores, and under which conditions. For back ends.
 *
 * @param guards one for each stream that the entries belong to, and for any other that must be as expected
 * @param entries in log order; never empty
 * @param absent no stored event may match any of these, and each one's position must be the log's start or an event's. A
 *     store may also refuse when it would take long to tell; the engine then tries again with later positions
 */
public record Batch(List<Guard> guards, List<Entry> entries, List<Clause> absent) {
    /** Stands for the last version of a stream that has no event. */
    public static final long NO_VERSION = -1;

    /** The range, inclusive, in which a stream's last version must lie. */
    public record Guard(StreamId stream, long lowest, long highest) {
        public boolean admits(long last) {
            return lowest <= last && last <= highest;
        }
    }

    /**
     * One event.
     *
     * @param guard the index of its stream's guard
     * @param step its version is this much above the last that its stream had before the batch
     * @param isIdFresh whether the id was just generated, so that it need not be looked for
     * @param body what {@link EventCodec#decode} reads
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would double the cost of a write.
    public record Entry(
            int guard, int step, String id, boolean isIdFresh, String type, Set<String> tags, byte[] body) {}

    public StreamId streamOf(Entry entry) {
        return guards.get(entry.guard()).stream();
    }

    /**
     * Returns the entries' places.
     *
     * @param lasts for each guard, its stream's last version before the batch
     * @param positions gives the position of the entry with an index
     */
    public List<Place> places(long[] lasts, IntFunction<Position> positions) {
        List<Place> places = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            places.add(new Place(new Version(lasts[entry.guard()] + entry.step()), positions.apply(places.size())));
        }
        return places;
    }

    /** Returns whether it has an event that changes {@link LogReader#noticeMark}. */
    public boolean hasNotice() {
        for (int guard = 0; guard < guards.size(); guard++) {
            int index = guard;
            if (Removal.NOTICES.contains(guards.get(guard).stream())
                    && entries.stream().anyMatch(entry -> entry.guard() == index)) {
                return true;
            }
        }
        return false;
    }
}
