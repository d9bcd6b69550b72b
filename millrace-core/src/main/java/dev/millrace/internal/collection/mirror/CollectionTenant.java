package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.Partitions;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.Document;
import dev.millrace.document.StoredEntry;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.grid.GridTenant;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * A collection that wants to be in the grid. Other programs write to it too, so its size is known only by reading it. That is
 * done while it is out of the grid, ever more rarely, and never beyond the grid's whole budget.
 */
public final class CollectionTenant implements GridTenant {

    private static final Backoff MEASURES = Backoff.ofMillis(5_000, 1_800_000);
    private static final int PAGE_BYTES = 4 << 20;
    private static final long TOO_LARGE = Long.MAX_VALUE / Partitions.COUNT;

    private final CollectionDefinition<?> definition;
    private final Schema schema;
    private final String map;
    private final GridMirror mirror;
    private final GridSpace space;
    private final InstantSource clock;

    private volatile long measured = TOO_LARGE;
    private Census sum = Census.EMPTY;
    private @Nullable String cursor;
    private Instant due = Instant.MIN;
    private int measures;

    public CollectionTenant(
            CollectionDefinition<?> definition, GridMirror mirror, GridSpace space, InstantSource clock) {
        this.definition = definition;
        this.schema = new Schema(definition.fields());
        this.map = GridMapNames.of(definition).entries();
        this.mirror = mirror;
        this.space = space;
        this.clock = clock;
    }

    @Override
    public String map() {
        return map;
    }

    @Override
    public String label() {
        return "Collection " + definition.name();
    }

    @Override
    public Rank rank() {
        return Rank.of(definition.cache());
    }

    /** Only the member that has measured it brings it back. */
    @Override
    public long expectedBytes() {
        return space.isOut(map) ? measured : 0;
    }

    /** Reads one page if the collection is out of the grid and a measure is due, and returns whether more follows. For one thread. */
    boolean measure() {
        if (!space.isOut(map)) {
            measured = TOO_LARGE;
            due = Instant.MIN;
            measures = 0;
        } else if (!clock.instant().isBefore(due)) {
            CollectionStore.Slice page = mirror.store().scan(cursor, Limits.PAGE_ITEMS, PAGE_BYTES);
            int most = definition.cacheSize().orElse(Integer.MAX_VALUE);
            for (StoredEntry stored : page.entries()) {
                var entry = new GridEntry(
                        stored.key(),
                        Revision.NONE,
                        Position.START,
                        Document.State.PRESENT,
                        stored.document(),
                        null,
                        null);
                sum = sum.documents() < most ? sum.plus(Census.of(entry, schema)) : sum;
            }
            cursor = page.cursor();
            if (cursor != null
                    && sum.documents() < most
                    && sum.bytes()
                            <= space.grid().usage().stream()
                                    .mapToLong(GridUsage::budget)
                                    .sum()) {
                return true;
            }
            measured = sum.bytes();
            due = clock.instant().plus(MEASURES.after(measures++));
        }
        sum = Census.EMPTY;
        cursor = null;
        return false;
    }
}
