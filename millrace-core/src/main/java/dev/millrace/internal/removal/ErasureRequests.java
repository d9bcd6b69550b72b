package dev.millrace.internal.removal;

import dev.millrace.erasure.Erasure;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.TagDigests;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.read.CandidateCursor;
import dev.millrace.json.Json;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Clause;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the events that an erasure covers, and appends the request. It is safe for any number of threads. */
public final class ErasureRequests {
    /** A part stays far below the limit of an event, however its names are escaped. */
    private static final int PART_BYTES = 256 << 10;

    private static final int BOUNDS_BYTES = 40;
    private static final int MOST_EXPIRED = 256;

    private final EventLog log;
    private final ErasureGuard guard;

    public ErasureRequests(EventLog log, ErasureGuard guard) {
        this.log = log;
        this.guard = guard;
    }

    /** Returns the erasure's id, as the other ways to name events do. */
    String ofStream(StreamId stream) {
        // These may wait for a source, whose last changes to the row must be erased too.
        guard.checkErasable(stream);
        var request = new Draft();
        request.includers.addAll(guard.awaitIncluders(stream));
        addStream(request, stream, event -> true);
        if (log.reader().isShortened(stream)) {
            request.addExpired(new Erasure.Expired(stream.value(), null, lastRecordedAt()));
        }
        return request.finish();
    }

    String ofTag(String tag) {
        Position head = log.head();
        var request = new Draft();
        var cursor = new CandidateCursor(log.reader(), List.of(new Clause(List.of(tag), Set.of(), Position.START)));
        while (!cursor.isAtEnd() && head.isAfter(cursor.head())) {
            cursor.next(Limits.PAGE_ITEMS).stream()
                    .filter(Filter.tagged(tag)::matches)
                    .forEach(request::add);
        }
        if (log.reader().notices().floors().floors().stream().anyMatch(floor -> floor.mayHaveHad(tag))) {
            request.addExpired(new Erasure.Expired(
                    null, TagDigests.of(TagDigests.saltFor(log.reader().id()), tag), lastRecordedAt()));
        }
        return request.finish();
    }

    String ofReceipt(
            Map<String, List<Long>> streams, @Nullable Instant recordedUpTo, List<Erasure.Expired> alsoExpired) {
        if (alsoExpired.size() > MOST_EXPIRED) {
            throw Code.TOO_LARGE.failure("alsoExpired has over " + MOST_EXPIRED + " items; give fewer at a time");
        }
        Map<String, Instant> byStream = new HashMap<>();
        Map<String, Instant> byDigest = new HashMap<>();
        for (Erasure.Expired expired : alsoExpired) {
            (expired.stream() == null ? byDigest : byStream)
                    .merge(
                            Objects.requireNonNullElse(expired.stream(), expired.tagDigest()),
                            expired.recordedUpTo(),
                            BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
        Map<StreamId, Set<Long>> versions = new LinkedHashMap<>();
        Stream.concat(streams.keySet().stream(), byStream.keySet().stream())
                .forEach(stream -> versions.put(
                        SystemStreams.ofUser(stream), new HashSet<>(streams.getOrDefault(stream, List.of()))));
        Set<String> salts = byDigest.keySet().stream().map(TagDigests::saltOf).collect(Collectors.toSet());
        Predicate<Event> isListed = event -> (versions.getOrDefault(event.stream(), Set.of())
                                .contains(event.version().value())
                        && (recordedUpTo == null || !event.recordedAt().isAfter(recordedUpTo)))
                || Stream.concat(
                                Stream.of(byStream.get(event.stream().value())),
                                salts.stream()
                                        .flatMap(salt -> event.tags().stream()
                                                .map(tag -> byDigest.get(TagDigests.of(salt, tag)))))
                        .anyMatch(upTo -> upTo != null && !event.recordedAt().isAfter(upTo));
        var request = new Draft();
        if (salts.isEmpty()) {
            versions.keySet().forEach(stream -> addStream(request, stream, isListed));
        } else {
            addFromLog(request, isListed);
        }
        // Retention may have deleted them here too, after views had folded them.
        alsoExpired.forEach(request::addExpired);
        return request.finish();
    }

    private void addFromLog(Draft request, Predicate<Event> isErased) {
        Position head = log.head();
        var cursor = new CandidateCursor(log.reader(), List.of(new Clause(List.of(), Set.of(), Position.START)));
        while (!cursor.isAtEnd() && head.isAfter(cursor.head())) {
            cursor.next(Limits.PAGE_ITEMS).stream()
                    .filter(Filter.ALL::matches)
                    .filter(isErased)
                    .forEach(request::add);
        }
    }

    private Instant lastRecordedAt() {
        return log.reader().read(Position.END, Direction.BACKWARD, 1, 1).get(0).recordedAt();
    }

    /** Ends at the last event that the stream had at first, however fast it is written to. */
    private void addStream(Draft request, StreamId stream, Predicate<Event> isErased) {
        List<Event> last = log.reader().readStream(stream, new Version(Long.MAX_VALUE), Direction.BACKWARD, 1, 1);
        if (last.isEmpty()) {
            return;
        }

        for (long from = 0; from <= last.get(0).version().value(); ) {
            List<Event> events = log.reader()
                    .readStream(stream, new Version(from), Direction.FORWARD, Limits.PAGE_ITEMS, Limits.APPEND_BYTES);
            events.stream().filter(isErased).forEach(request::add);
            from = events.isEmpty()
                    ? Long.MAX_VALUE
                    : events.get(events.size() - 1).version().value() + 1;
        }
    }

    /** One erasure, whose parts are appended as they fill. */
    private final class Draft {
        private final String id = UUID.randomUUID().toString();
        private final List<Erasure.Expired> alsoExpired = new ArrayList<>();
        private final Set<String> types = new TreeSet<>();
        private final Set<String> includers = new TreeSet<>();
        private final Map<String, List<Long>> streams = new TreeMap<>();
        private @Nullable Instant recordedUpTo;
        private int part;
        private int bytes;

        /** A stream is named even if none of its events is left to erase, since views may hold what has expired from it. */
        void addExpired(Erasure.Expired expired) {
            if (expired.stream() != null) {
                name(new StreamId(expired.stream()));
            }
            alsoExpired.add(expired);
        }

        private List<Long> name(StreamId stream) {
            if (bytes >= PART_BYTES) {
                append(false);
            }
            return streams.computeIfAbsent(stream.value(), first -> {
                guard.checkErasable(stream);
                bytes += Json.of(first).size();
                return new ArrayList<>();
            });
        }

        void add(Event event) {
            if (event.erased()) {
                return;
            }
            List<Long> bounds = name(event.stream());
            long version = event.version().value();
            if (!bounds.isEmpty() && bounds.get(bounds.size() - 1) == version - 1) {
                bounds.set(bounds.size() - 1, version);
            } else {
                bounds.addAll(List.of(version, version));
                bytes += BOUNDS_BYTES;
            }
            bytes += types.add(event.type()) ? Json.of(event.type()).size() : 0;
            recordedUpTo = recordedUpTo == null || event.recordedAt().isAfter(recordedUpTo)
                    ? event.recordedAt()
                    : recordedUpTo;
        }

        String finish() {
            append(true);
            return id;
        }

        private void append(boolean isLast) {
            log.appendOwn(
                    List.of(new ErasureRequest(id, part++, isLast, types, streams, recordedUpTo, alsoExpired, includers)
                            .toAppend()),
                    List.of());
            types.clear();
            streams.clear();
            alsoExpired.clear();
            bytes = 0;
        }
    }
}
