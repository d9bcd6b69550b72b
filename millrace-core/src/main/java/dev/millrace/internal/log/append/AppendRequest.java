package dev.millrace.internal.log.append;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.read.StoredCriteria;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One call's appends, checked against the limits and with an id for every event. */
public final class AppendRequest {
    /** Roughly what an event costs beyond its text, in memory and in a store. */
    private static final int EVENT_OVERHEAD_BYTES = 128;

    /** Likewise for a tag, and for each name in a condition. */
    private static final int TAG_OVERHEAD_BYTES = 128;

    /** A batch counts a stream's versions in an int. */
    private static final int MOST_SKIPPED = 2_000_000_000;

    /** An event id within its stream. */
    record EventKey(StreamId stream, String id) {}

    /** @param recordedAt null for the time of the commit */
    record PendingEvent(
            EventKey key, NewEvent event, @Nullable Instant recordedAt) {
        boolean isIdFresh() {
            return event.id() == null;
        }

        /** Returns whether an event with this id and the given content would make this one a repeat. An erased one always does. */
        boolean repeats(String type, Set<String> tags, Payload payload) {
            Payload own = event.payload();
            if (Blank.of(own) != null || Blank.of(payload) != null) {
                return true;
            }

            boolean isJson = !own.isBinary() && !payload.isBinary();
            return event.type().equals(type)
                    && event.tags().equals(tags)
                    && (isJson ? own.json().sameValue(payload.json()) : own.equals(payload));
        }
    }

    /** @param skipped how many versions are left out before its events */
    record StreamAppend(StreamId stream, Expected expected, int skipped, List<PendingEvent> items) {}

    private final List<StreamAppend> parts = new ArrayList<>(1);
    private final CompletableFuture<AppendedAll> answer = new CompletableFuture<>();
    private final List<PendingCondition> conditions = new ArrayList<>(0);
    private final List<AppendCondition.StreamIs> guards = new ArrayList<>(0);
    private int events;
    private long weight;

    /** Throws {@code invalid_input} or {@code too_large} for appends that break a limit. */
    public AppendRequest(List<Append> appends, Supplier<String> freshIds) {
        NewEvents.checkLimits(appends);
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
                items.add(new PendingEvent(key, event, null));
                int names = bytes(key.stream().value()) + bytes(key.id()) + bytes(event.type());
                weight += NewEvents.size(event.payload(), event.metadata())
                        + 3L * names
                        + EVENT_OVERHEAD_BYTES
                        + weightOf(event.tags());
            }
            events += items.size();
            parts.add(new StreamAppend(append.stream(), append.expected(), 0, items));
        }
    }

    /**
     * Makes a request for copies of another log's events, which keep their versions and their times of recording.
     *
     * @param lastBefore gives, for the first event of each stream, the last version that this log is expected to have of it
     */
    public static AppendRequest ofCopies(List<Event> events, ToLongFunction<Event> lastBefore) {
        var request = new AppendRequest(
                events.stream()
                        .map(event -> new Append(event.stream(), Expected.any(), List.of(NewEvent.copyOf(event))))
                        .toList(),
                () -> "");
        Map<StreamId, Long> lasts = new HashMap<>();
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            long last = lasts.computeIfAbsent(event.stream(), first -> lastBefore.applyAsLong(event));
            long skipped = event.version().value() - last - 1;
            if (skipped < 0 || skipped > MOST_SKIPPED) {
                throw Code.INVALID_INPUT.failure("version " + event.version() + " of stream " + event.stream()
                        + " cannot follow version " + last + "; give the events in log order");
            }
            PendingEvent item = request.parts.get(i).items.get(0);
            request.parts.set(
                    i,
                    new StreamAppend(
                            event.stream(),
                            last == Batch.NO_VERSION ? Expected.none() : Expected.version(last),
                            (int) skipped,
                            List.of(new PendingEvent(item.key, item.event, event.recordedAt()))));
            lasts.put(event.stream(), event.version().value());
        }
        return request;
    }

    /** Returns whether it appends to a stream that is not Millrace's own. */
    public boolean isUsers() {
        for (StreamAppend part : parts) {
            if (!SystemStreams.has(part.stream)) {
                return true;
            }
        }
        return false;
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
                items += SystemStreams.has(guard.stream()) ? 0 : 1;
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
    public void checkAhead(LogReader store) {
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
}
