package dev.millrace.internal.log.append;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.read.StoredCriteria;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.LogStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One call's appends, checked against the limits and with an id for every event. */
public final class AppendRequest {
    /** Roughly what an event costs beyond its text, in memory and in a store. */
    private static final int EVENT_OVERHEAD_BYTES = 128;

    /** Likewise for a tag, and for each name in a condition. */
    private static final int TAG_OVERHEAD_BYTES = 128;

    /** An event id within its stream. */
    record EventKey(StreamId stream, String id) {}

    /** One of the events. */
    record PendingEvent(EventKey key, NewEvent event) {
        boolean isIdFresh() {
            return event.id() == null;
        }

        /** Returns whether an event with this id and the given content would make this one a repeat. */
        boolean repeats(String type, Set<String> tags, Payload payload) {
            Payload own = event.payload();
            boolean isJson = !own.isBinary() && !payload.isBinary();
            return event.type().equals(type)
                    && event.tags().equals(tags)
                    && (isJson ? own.json().sameValue(payload.json()) : own.equals(payload));
        }
    }

    /** One of the appends. */
    record StreamAppend(StreamId stream, Expected expected, List<PendingEvent> items) {}

    private final List<StreamAppend> parts = new ArrayList<>(1);
    private final CompletableFuture<AppendedAll> answer = new CompletableFuture<>();
    private final List<PendingCondition> conditions = new ArrayList<>(0);
    private final List<AppendCondition.StreamIs> guards = new ArrayList<>(0);
    private int events;
    private long weight;

    /** Throws {@code invalid_input} or {@code too_large} for appends that break a limit. */
    public AppendRequest(List<Append> appends, Supplier<String> freshIds) {
        checkLimits(appends);
        Set<EventKey> chosen = new HashSet<>();
        for (Append append : appends) {
            List<PendingEvent> items = new ArrayList<>(append.events().size());
            for (NewEvent event : append.events()) {
                String id = event.id();
                var key = new EventKey(append.stream(), id == null ? freshIds.get() : id);
                if (id != null && !chosen.add(key)) {
                    throw Code.INVALID_INPUT.failure("the append has the event id " + id + " twice for stream "
                            + append.stream() + "; give each event an id of its own");
                }
                items.add(new PendingEvent(key, event));
                int names = bytes(key.stream().value()) + bytes(key.id()) + bytes(event.type());
                weight += NewEvents.size(event.payload(), event.metadata())
                        + 3L * names
                        + EVENT_OVERHEAD_BYTES
                        + weightOf(event.tags());
            }
            events += items.size();
            parts.add(new StreamAppend(append.stream(), append.expected(), items));
        }
    }

    /** Adds conditions, before the request is submitted. */
    public AppendRequest onlyIf(List<AppendCondition> given, EventMapping mapping) {
        int items = 0;
        long before = weight;
        for (AppendCondition condition : given) {
            if (condition instanceof AppendCondition.NoMatch noMatch) {
                conditions.add(new PendingCondition(new StoredCriteria(noMatch.query(), mapping), noMatch.after()));
                for (Criteria.Item item : noMatch.query().items()) {
                    items++;
                    weight += weightOf(item.tags()) + weightOf(item.types());
                }
            } else {
                var guard = (AppendCondition.StreamIs) condition;
                guards.add(guard);
                items++;
                weight += weightOf(Set.of(guard.stream().value()));
            }
        }
        if (items > Limits.QUERY_ITEMS || weight - before > Limits.APPEND_BYTES) {
            throw Code.TOO_LARGE.failure(
                    "the append's conditions have " + items + " items and streams, and the limits are 1,000"
                            + " and 4 MiB; give the events that it depends on a common tag");
        }
        return this;
    }

    /** Returns whether a condition may take a scan of the log, for which other appends should not wait. */
    public boolean mayScan() {
        for (PendingCondition condition : conditions) {
            if (!condition.query().isTagged()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the committer has given up on a condition, which must be {@linkplain #checkAhead checked ahead}. */
    boolean isSlow() {
        return conditions.stream().anyMatch(PendingCondition::isSlow);
    }

    /** Checks the conditions as far as the log goes now, before the request is submitted. */
    public void checkAhead(LogStore store) {
        PendingCondition.checkAll(store, conditions, true);
    }

    boolean isConditional() {
        return !conditions.isEmpty() || !guards.isEmpty();
    }

    List<PendingCondition> conditions() {
        return conditions;
    }

    List<AppendCondition.StreamIs> guards() {
        return guards;
    }

    List<StreamAppend> parts() {
        return parts;
    }

    int events() {
        return events;
    }

    /**
     * Returns about how many bytes the request takes up. A store keeps a name up to three times: in the event, and in the
     * keys of two indexes. FoundationDB needs under 300 bytes more for each event, so a group of 4 MiB and 4,096 events
     * stays below 5.5 MB of its 10 MB. The largest single append, with 1,000 names of full length, stays below 7.8 MB, and with
     * 32 tags on each, below 9 MB.
     */
    long weight() {
        return weight;
    }

    /** Is completed on the committer's thread, so it is never handed to users. */
    public CompletableFuture<AppendedAll> answer() {
        return answer;
    }

    private static long weightOf(Set<String> names) {
        return 2L * Tags.bytes(names) + (long) names.size() * TAG_OVERHEAD_BYTES;
    }

    private static int bytes(String name) {
        return name.getBytes(UTF_8).length;
    }

    private static void checkLimits(List<Append> appends) {
        if (appends.isEmpty()
                || appends.stream().anyMatch(append -> append.events().isEmpty())) {
            throw Code.INVALID_INPUT.failure("the append is empty; give each stream at least one event");
        }
        long count = 0;
        long bytes = 0;
        for (Append append : appends) {
            count += append.events().size();
            for (NewEvent event : append.events()) {
                bytes += NewEvents.size(event.payload(), event.metadata())
                        + Tags.bytes(event.tags())
                        + (long) event.tags().size() * Limits.TAG_ENTRY_BYTES;
            }
        }
        if (count > Limits.APPEND_EVENTS || bytes > Limits.APPEND_BYTES) {
            throw Code.TOO_LARGE.failure("the append has " + count + " events and " + bytes
                    + " bytes, and the limits are 1,000 events and 4 MiB; split it into several appends");
        }
    }
}
