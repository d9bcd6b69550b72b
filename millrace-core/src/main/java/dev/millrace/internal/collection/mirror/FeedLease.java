package dev.millrace.internal.collection.mirror;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.view.Revision;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Says which member follows a collection's feed, and how far the grid has been brought. It is the one entry of a grid map
 * of its own, so it is lost whenever it could be wrong. The holder keeps it for as long as it stays in the group: moving
 * a feed that cannot be resumed would reload everything each time a member joined.
 */
public final class FeedLease {
    private static final String KEY = "lease";
    private static final Terms FREE = new Terms("", null, null);

    /**
     * What the entry says.
     *
     * @param token of the feed, after changes that are all in the grid; null if no such point is known
     * @param outage null unless the holder cannot follow the feed
     */
    record Terms(
            String holder, @Nullable String token, @Nullable Outage outage) {}

    /** A run of failures of the feed, under a random id, with the latest one's message. */
    public record Outage(long id, String cause) {}

    private final GridMap map;
    private final Group group;
    private @Nullable Revision seen;
    private volatile Terms terms = FREE;

    public FeedLease(GridMap map, Group group) {
        this.map = map;
        this.group = group;
    }

    /** Takes the lease if it is this member's, or if it is free and this member's turn. */
    Optional<Terms> claim() {
        GridEntry entry = read();
        Terms held = entry == null ? FREE : entry.body().as(Terms.class);
        Assignment assignment = group.assignment();
        boolean isFree = assignment.owners().keySet().stream().map(Member::id).noneMatch(held.holder()::equals);
        boolean isMine = isFree
                ? group.isHandledByMe(KEY)
                : held.holder().equals(assignment.self().id());
        seen = entry == null ? null : entry.revision();
        terms = held;
        return isMine && write(held.token(), held.outage()) ? Optional.of(held) : Optional.empty();
    }

    /** Saves a token unless the lease has been lost, and says whether it is still held. It ends an outage. */
    boolean renew(@Nullable String token) {
        return write(token, null);
    }

    /** Tells the other members that the feed has failed, unless the lease has been lost. */
    void report(String cause) {
        Outage earlier = terms.outage();
        long id = earlier == null ? ThreadLocalRandom.current().nextLong() : earlier.id();
        write(terms.token(), new Outage(id, cause));
    }

    /** Returns the outage, as of the last time that this member read or wrote the lease. Any thread may ask. */
    public Optional<Outage> outage() {
        return Optional.ofNullable(terms.outage());
    }

    private boolean write(@Nullable String token, @Nullable Outage outage) {
        // Random, since counting would repeat itself after the entry was lost.
        var next = new Revision(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
        var written = new Terms(group.assignment().self().id(), token, outage);
        boolean isHeld = map.replace(
                KEY,
                seen,
                new GridEntry(KEY, next, Position.START, Document.State.PRESENT, Json.of(written), null, null));
        if (isHeld) {
            seen = next;
            terms = written;
        }
        return isHeld;
    }

    private @Nullable GridEntry read() {
        Optional<GridMap.Lookup> lookup = map.get(KEY, Position.START);
        if (lookup.isEmpty()) {
            // There is nothing to load, so every member may use the same token.
            map.change(Map.of(Partitions.of(KEY), new MarkChange.Plant(1)));
            map.change(Map.of(Partitions.of(KEY), new MarkChange.Loaded(1, Position.START)));
            lookup = map.get(KEY, Position.START);
        }
        return lookup.map(GridMap.Lookup::entry).orElse(null);
    }
}
