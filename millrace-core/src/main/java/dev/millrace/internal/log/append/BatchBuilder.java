package dev.millrace.internal.log.append;

import dev.millrace.internal.log.append.AppendRequest.EventKey;
import dev.millrace.internal.log.append.AppendRequest.PendingEvent;
import dev.millrace.internal.log.append.AppendRequest.StreamAppend;
import dev.millrace.log.Expected;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A batch in the making: the events so far, and what must be true of their streams for them to be written. */
final class BatchBuilder {
    /** An event of the draft, and its index in the batch. */
    record Drafted(PendingEvent item, int index) {}

    private final Instant now;
    private final Map<StreamId, Tail> tails = new LinkedHashMap<>();
    private final Map<EventKey, Drafted> byChosenId = new HashMap<>();
    private final List<Batch.Entry> entries = new ArrayList<>();
    private boolean isConsistent = true;

    BatchBuilder(Instant now) {
        this.now = now;
    }

    /** Returns whether a stream with this last version is as expected. */
    static boolean meets(Expected expected, long last) {
        return lowest(expected) <= last && last <= highest(expected);
    }

    /** Adds some of a part's events, on the condition that its expectation holds, and returns the last one's index. */
    int add(StreamAppend part, List<PendingEvent> items) {
        Tail tail = tails.computeIfAbsent(part.stream(), stream -> new Tail(tails.size()));
        tail.lowest = Math.max(tail.lowest, lowest(part.expected()) - tail.added);
        tail.highest = Math.min(tail.highest, highest(part.expected()) - tail.added);
        isConsistent &= tail.lowest <= tail.highest;
        for (PendingEvent item : items) {
            if (!item.isIdFresh()) {
                isConsistent &= byChosenId.put(item.key(), new Drafted(item, entries.size())) == null;
            }
            String id = item.key().id();
            byte[] body = EventCodec.encode(part.stream(), id, item.event(), now);
            entries.add(new Batch.Entry(tail.index, ++tail.added, id, item.isIdFresh(), body));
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
        return store.write(new Batch(guards, entries));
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
