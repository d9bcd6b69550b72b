package dev.millrace.internal.collection.mirror;

import java.time.Instant;
import java.util.List;

/** Empties some partitions of a cache, and gives them their share of the newest entries. */
final class CacheLoad implements GridLoad {
    private static final int MOST_KEYS_A_STEP = 1_000;
    private static final int LEAST_STEPS = 16;

    private final GridMirror mirror;
    private final Tickets tickets;
    private final int keysAStep;
    private List<String> newestFirst;

    CacheLoad(GridMirror mirror, Tickets tickets, int size, Instant now) {
        this.mirror = mirror;
        this.tickets = tickets;
        mirror.map().change(tickets.partitions(), tickets::floor);
        mirror.map().trim(tickets.partitions(), 0);
        newestFirst =
                mirror.store().newest(size, now).stream().filter(tickets::cover).toList();
        keysAStep = Math.min(MOST_KEYS_A_STEP, 1 + size / LEAST_STEPS);
    }

    /** Goes from old to new, since what is read first is evicted first. */
    @Override
    public boolean advance() {
        int rest = Math.max(0, newestFirst.size() - keysAStep);
        mirror.refresh(newestFirst.subList(rest, newestFirst.size()));
        newestFirst = newestFirst.subList(0, rest);
        if (rest == 0) {
            mirror.map().change(tickets.partitions(), tickets::loaded);
        }
        return rest == 0;
    }
}
