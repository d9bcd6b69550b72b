package dev.millrace.internal.log.append;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.log.append.AppendRequest.EventKey;
import dev.millrace.internal.log.append.AppendRequest.PendingEvent;
import dev.millrace.internal.log.append.AppendRequest.StreamAppend;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.internal.log.read.StoredCriteria;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A batch in the making: the events so far, and what must be true of their streams for them to be written. */
final class BatchBuilder {
    /** An event of the draft, and its index in the batch. */
    record Drafted(PendingEvent item, int index) {}

    private final Instant now;
    private final Supplier<Notices> notices;
    private final Map<StreamId, Tail> tails = new LinkedHashMap<>();
    private final Map<EventKey, Drafted> byChosenId = new HashMap<>();
    private final List<Batch.Entry> entries = new ArrayList<>();
    private final Set<Clause> absent = new LinkedHashSet<>();
    private final Map<String, List<PendingEvent>> byTag = new HashMap<>();
    private final List<List<PendingEvent>> added = new ArrayList<>();
    private boolean isConsistent = true;

    /** Asks for the notices only if there is a condition, and then once. */
    BatchBuilder(Instant now, Supplier<Notices> notices) {
        this.now = now;
        this.notices = new Lazy<>(notices)::get;
    }

    /** Returns whether a stream with this last version is as expected. */
    static boolean meets(Expected expected, long last) {
        return lowest(expected) <= last && last <= highest(expected);
    }

    /** Makes the batch depend on a request's conditions. They apply to the events that have been added so far too. */
    void require(AppendRequest request) {
        for (AppendCondition.StreamIs guard : request.guards()) {
            expect(guard.stream(), guard.expected());
        }
        for (PendingCondition condition : request.conditions()) {
            isConsistent &= !condition.hasFailed() && firstMatch(condition) == null;
            absent.addAll(condition.clauses());
            // The store checks that no notice has come since those by which the condition is judged.
            expectStored(SystemStreams.FLOORS, notices.get().sameFloors());
            if (condition.hasRead()) {
                expectStored(SystemStreams.ERASURES, notices.get().sameErasures());
            }
            try {
                checkNotices(condition);
            } catch (MillraceException refusal) {
                isConsistent = false;
            }
        }
    }

    /** Fails a condition if what it has read may since have been erased, or what it rules out may have expired. */
    void checkNotices(PendingCondition condition) {
        if (condition.hasRead()
                && (notices.get().lastErasure().isAfter(condition.given()) || countIn(SystemStreams.ERASURES) > 0)) {
            throw PendingCondition.overtakenByErasure();
        }
        if (!notices.get().floors().floors().isEmpty()) {
            notices.get().floors().checkNoneMatched(condition.query().clauses(condition.given()));
        }
    }

    /** Returns an event of the draft that a condition rules out. */
    @Nullable
    PendingEvent firstMatch(PendingCondition condition) {
        StoredCriteria query = condition.query();
        Stream<List<PendingEvent>> candidates = query.isTagged()
                ? query.query().items().stream()
                        .map(item -> byTag.getOrDefault(item.tags().iterator().next(), List.of()))
                : added.stream();
        return candidates
                .flatMap(List::stream)
                .filter(item -> query.matches(
                        item.key().stream(), item.event().type(), item.event().tags()))
                .findFirst()
                .orElse(null);
    }

    /** Adds some of a part's events, on the condition that its expectation holds, and returns the last one's index. */
    int add(StreamAppend part, List<PendingEvent> items) {
        Tail tail = expect(part.stream(), part.expected());
        added.add(items);
        tail.added = Math.addExact(tail.added, part.skipped());
        for (PendingEvent item : items) {
            if (!item.isIdFresh()) {
                isConsistent &= byChosenId.put(item.key(), new Drafted(item, entries.size())) == null;
            }
            String id = item.key().id();
            NewEvent event = item.event();
            byte[] body =
                    EventCodec.encode(part.stream(), id, event, Objects.requireNonNullElse(item.recordedAt(), now));
            entries.add(
                    new Batch.Entry(tail.index, ++tail.added, id, item.isIdFresh(), event.type(), event.tags(), body));
            for (String tag : event.tags()) {
                byTag.computeIfAbsent(tag, first -> new ArrayList<>(1)).add(item);
            }
        }
        return entries.size() - 1;
    }

    int countIn(StreamId stream) {
        Tail tail = tails.get(stream);
        return tail == null ? 0 : tail.added;
    }

    @Nullable
    Drafted namesakeOf(PendingEvent item) {
        return byChosenId.get(item.key());
    }

    /** Writes the draft as {@link LogStore#write} does. One that contradicts itself is refused without asking. */
    Optional<List<Place>> writeTo(LogStore store) {
        if (!isConsistent) {
            return Optional.empty();
        }
        if (entries.isEmpty()) {
            return Optional.of(List.of());
        }
        List<Batch.Guard> guards = new ArrayList<>(tails.size());
        tails.forEach((stream, tail) -> guards.add(new Batch.Guard(stream, tail.lowest, tail.highest)));
        return store.write(new Batch(guards, entries, List.copyOf(absent)));
    }

    private Tail expect(StreamId stream, Expected expected) {
        Tail tail = tails.computeIfAbsent(stream, first -> new Tail(tails.size()));
        tail.lowest = Math.max(tail.lowest, lowest(expected) - tail.added);
        tail.highest = Math.min(tail.highest, highest(expected) - tail.added);
        isConsistent &= tail.lowest <= tail.highest;
        return tail;
    }

    /** Expects something of a stream as it is stored, whatever the draft adds to it. */
    private void expectStored(StreamId stream, Expected expected) {
        Tail tail = expect(stream, Expected.any());
        tail.lowest = Math.max(tail.lowest, lowest(expected));
        tail.highest = Math.min(tail.highest, highest(expected));
        isConsistent &= tail.lowest <= tail.highest;
    }

    private static long lowest(Expected expected) {
        if (expected instanceof Expected.Exactly exactly) {
            return exactly.last().value();
        }
        return expected == Expected.State.EXISTS ? 0 : Batch.NO_VERSION;
    }

    private static long highest(Expected expected) {
        if (expected instanceof Expected.Exactly exactly) {
            return exactly.last().value();
        }
        return expected == Expected.State.NONE ? Batch.NO_VERSION : Long.MAX_VALUE;
    }

    private static final class Tail {
        final int index;
        long lowest = Batch.NO_VERSION;
        long highest = Long.MAX_VALUE;
        int added;

        Tail(int index) {
            this.index = index;
        }
    }
}
