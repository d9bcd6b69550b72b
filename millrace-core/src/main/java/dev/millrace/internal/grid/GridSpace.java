package dev.millrace.internal.grid;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.task.Independently;
import dev.millrace.internal.task.Task;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.GridUsage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Keeps the grid within its members' budgets. When a write does not fit, a whole view or collection leaves, and it returns
 * once there is ample room. It is safe for any number of threads.
 *
 * <p>That a map has left is stored in its marks, and nowhere else. So a writer can skip the grid only where no reader can
 * use it, and any number of members may decide at once.
 */
public final class GridSpace implements Task {

    /** Ends the names of the few small maps that never leave. */
    public static final String RESIDENT_SUFFIX = ":lease";

    private static final Logger LOG = LoggerFactory.getLogger(GridSpace.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** The share of the budgets that may be in use after a map has returned. */
    private static final double AMPLE = 0.8;

    /** A map whose documents are unevenly spread may seem to fit when it does not, so each return takes longer. */
    private static final Backoff RETURNS = Backoff.ofMillis(2_000, 600_000);

    /** After a switch, the map that was live takes a moment to be swept. */
    private static final int LOOKS_UNTIL_LACKING = 3;

    private final Grid grid;
    private final InstantSource clock;
    private final List<Supplier<List<GridTenant>>> sources = new CopyOnWriteArrayList<>();
    private final Map<String, Absence> absences = new ConcurrentHashMap<>();
    private final Map<String, Integer> returns = new HashMap<>();
    private final Map<String, BooleanSupplier> measures = new HashMap<>();
    private final AtomicLong evictions = new AtomicLong();

    /** A map's time out of the grid, and how many looks in a row have found no room for it. */
    private record Absence(Instant since, int looksWithoutRoom, String budget) {}

    public GridSpace(Grid grid, InstantSource clock) {
        this.grid = grid;
        this.clock = clock;
    }

    public Grid grid() {
        return grid;
    }

    /** Asks a map. A grid that does not answer is a cache that misses. */
    public static <T> Optional<T> askOrMiss(GridMap map, Function<GridMap, Optional<T>> question) {
        try {
            return question.apply(map);
        } catch (MillraceException e) {
            if (e.code() != Code.UNAVAILABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Adds what lists some of the tenants, without a call to a store. */
    public void register(Supplier<List<GridTenant>> tenants) {
        sources.add(tenants);
    }

    /** Returns whether a map had left the grid when this member last looked. */
    public boolean isOut(String map) {
        return absences.containsKey(map);
    }

    /** Says why a tenant that must be in the grid is not, if so. */
    public Optional<String> shortage(GridTenant tenant) {
        return Optional.ofNullable(absences.get(tenant.map()))
                .filter(absence ->
                        tenant.rank() == GridTenant.Rank.ALL && absence.looksWithoutRoom >= LOOKS_UNTIL_LACKING)
                .map(absence -> shortageOf(absence.budget));
    }

    /** Says why so many bytes that must be in the grid could not take the place of a map, if so. */
    public Optional<String> shortageReplacing(String map, long bytes) {
        Occupancy now = occupancy();
        return now.fits(bytes, GridTenant.Rank.ALL, map, 1) ? Optional.empty() : Optional.of(shortageOf(now.budget()));
    }

    /** Returns whether a map is to be loaded. One that is not expected to fit is evicted before it pushes others out. */
    public boolean admits(String map) {
        Occupancy now = occupancy();
        GridTenant tenant = now.tenants().get(map);
        if (now.of(map).evicted() == 0 && (tenant == null || now.fits(tenant.expectedBytes(), tenant.rank(), map, 1))) {
            return true;
        }
        evict(map, now);
        return false;
    }

    /** Runs a write to a map, and makes room for it if need be. If the map itself has to leave, it refuses the write. */
    public PartitionSet write(String map, Supplier<PartitionSet> write) {
        while (true) {
            long before = evictions.get();
            try {
                return write.get();
            } catch (MillraceException e) {
                if (e.code() != Code.STORAGE_FULL) {
                    throw e;
                }
                makeRoom(map, before);
            }
        }
    }

    @Override
    public Duration step() {
        Occupancy now = occupancy();
        absences.keySet().retainAll(now.tenants().keySet());
        returns.keySet().retainAll(now.tenants().keySet());
        measures.keySet().retainAll(absences.keySet());
        Independently.forEach(now.tenants().values(), tenant -> attendTo(tenant, now));
        return INTERVAL;
    }

    private synchronized void makeRoom(String writer, long evictionsSeen) {
        if (evictions.get() == evictionsSeen) {
            Occupancy now = occupancy();
            evict(now.victim(writer), now);
        }
    }

    private void evict(String map, Occupancy now) {
        grid.evict(map);
        evictions.incrementAndGet();
        Optional.ofNullable(now.tenants().get(map)).ifPresent(tenant -> noteAbsent(tenant, now));
    }

    private void attendTo(GridTenant tenant, Occupancy now) {
        String map = tenant.map();
        GridUsage.MapUsage usage = now.of(map);
        if (usage.evicted() == 0) {
            // An eviction may have come after the members were asked.
            if (isOut(map) && occupancy().of(map).evicted() == 0 && absences.remove(map) != null) {
                returns.merge(map, 1, Integer::sum);
                LOG.info("{} returns to the grid", tenant.label());
            }
            if (usage.loaded() < Partitions.COUNT) {
                tenant.hasUnloaded();
            }
            return;
        }
        Absence absence = noteAbsent(tenant, now);
        // The batch that did not fit may have yet to be counted, and so may a backlog behind it.
        boolean isDue = clock.instant().isAfter(absence.since.plus(RETURNS.after(returns.getOrDefault(map, 0))))
                && hasRoomFor(tenant, now)
                && measures.computeIfAbsent(map, first -> tenant.watchMeasure()).getAsBoolean();
        boolean hasRoom = hasRoomFor(tenant, now);
        int looks = hasRoom ? 0 : Math.min(absence.looksWithoutRoom + 1, LOOKS_UNTIL_LACKING);
        absences.put(map, new Absence(absence.since, looks, now.budget()));
        if (hasRoom && isDue) {
            grid.readmit(map);
        } else if (usage.bytes() > 0) {
            grid.evict(map);
        }
        if (looks == LOOKS_UNTIL_LACKING) {
            tenant.lacksRoom();
        }
    }

    private static boolean hasRoomFor(GridTenant tenant, Occupancy now) {
        return now.fits(
                tenant.expectedBytes(), tenant.rank(), tenant.map(), tenant.rank() == GridTenant.Rank.ALL ? 1 : AMPLE);
    }

    private Absence noteAbsent(GridTenant tenant, Occupancy now) {
        return absences.computeIfAbsent(tenant.map(), map -> {
            LOG.atLevel(tenant.rank() == GridTenant.Rank.BUILD ? Level.INFO : Level.WARN)
                    .log(
                            "{} has left the grid, which has no room for it in {}. It is read from the store, more slowly. {}",
                            tenant.label(),
                            now.budget(),
                            tenant.rank() == GridTenant.Rank.ALL
                                    ? "It has `cache: all`, so raise `memory` or the heap, or add members"
                                    : "Raise `memory` or the heap, or set `cache: none`");
            return new Absence(clock.instant(), 0, now.budget());
        });
    }

    private Occupancy occupancy() {
        List<GridUsage> members = grid.usage();
        Map<String, GridTenant> tenants = new TreeMap<>();
        // Generations can share a map, which then has the higher of their ranks.
        sources.forEach(source -> source.get()
                .forEach(tenant -> tenants.merge(
                        tenant.map(), tenant, BinaryOperator.maxBy(Comparator.comparing(GridTenant::rank)))));
        return new Occupancy(members, tenants);
    }

    private static String shortageOf(String budget) {
        return "it has `cache: all`, but does not fit in the grid's " + budget
                + "; raise `memory` or the heap, add members, or set `cache: auto`";
    }
}
