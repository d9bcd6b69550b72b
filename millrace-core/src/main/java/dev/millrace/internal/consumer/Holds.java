package dev.millrace.internal.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.json.Cursors;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Problems;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of a run's holds. Followers add to a hold while retries and operators take from it, so every change is a
 * compare-and-set on a random revision. It is safe for any number of threads.
 */
record Holds(DocumentTable table) {
    /** In characters, of which each takes at most three bytes. */
    private static final int LONGEST_PLAIN_TAG = (Limits.ID_BYTES - 1) / 3;

    /** For a tag, {@code from} and {@code through} are the failed event's version. Format 1 has no {@code since}. */
    private record StoredHold(
            StreamId stream,
            Version from,
            Version through,
            int attempts,
            Instant retryAt,
            String message,
            @Nullable Instant since,
            @Nullable StoredTag tagged) {}

    private record StoredTag(String tag, Position from, Position through, long count) {}

    private record Place(String after) {
        Place {
            Cursors.checkKey(after);
        }
    }

    /** Returns a key that no stream has. */
    static String keyOfTag(String tag) {
        return tag.length() <= LONGEST_PLAIN_TAG
                ? "\u0001" + tag
                : "\u0002" + UUID.nameUUIDFromBytes(tag.getBytes(UTF_8));
    }

    /** Returns those of some keys that are held. */
    Set<String> among(Collection<String> keys) {
        Set<String> held = new HashSet<>();
        if (!keys.isEmpty()) {
            table.get(keys, document -> held.add(document.key()));
        }
        return held;
    }

    Optional<Hold> find(String key) {
        return document(key).map(Holds::decode);
    }

    List<Hold> page(PartitionSet partitions, @Nullable String afterKey, int limit) {
        return table.scan(partitions, afterKey, limit, Limits.PAGE_BYTES).stream()
                .map(Holds::decode)
                .toList();
    }

    Problems problems(@Nullable String cursor, int limit) {
        List<Hold> page =
                page(PartitionSet.ALL, cursor == null ? null : Cursors.read(cursor, Place.class).after, limit);
        String last = page.isEmpty() ? null : page.get(page.size() - 1).key();
        return new Problems(
                page.stream().map(Hold::toProblem).toList(),
                last == null || page(PartitionSet.ALL, last, 1).isEmpty() ? null : Cursors.write(new Place(last)));
    }

    /** Reads some partitions' holds, a page at a time as they are asked for. */
    Stream<Hold> all(PartitionSet partitions) {
        return Stream.iterate(
                        page(partitions, null, Limits.PAGE_ITEMS),
                        page -> !page.isEmpty(),
                        page -> page(partitions, page.get(page.size() - 1).key(), Limits.PAGE_ITEMS))
                .flatMap(List::stream);
    }

    /** Moves a position back, if need be, to before the first event that is held. */
    Position lower(Position position, LogReader log) {
        return all(PartitionSet.ALL)
                .flatMap(hold -> hold.read(log, 1, 1).stream())
                .min(Comparator.comparing(Event::position))
                .map(held -> Checkpoint.before(log, held).position().min(position))
                .orElse(position);
    }

    boolean isEmpty() {
        return page(PartitionSet.ALL, null, 1).isEmpty();
    }

    /** Adds a hold to a run that no member works on yet. */
    void add(Hold hold) {
        table.put(List.of(encode(hold)));
    }

    /** Changes a key's hold atomically, and removes it if nothing is owed then. The change may be tried several times. */
    Optional<Hold> update(String key, UnaryOperator<Optional<Hold>> change) {
        while (true) {
            Optional<Document> seen = document(key);
            Optional<Hold> before = seen.map(Holds::decode);
            Optional<Hold> after =
                    change.apply(before).filter(hold -> hold.owed().count() > 0);
            if (after.equals(before)
                    || table.replace(
                            key,
                            seen.map(Document::revision).orElse(null),
                            after.map(Holds::encode).orElse(null))) {
                return after;
            }
        }
    }

    private Optional<Document> document(String key) {
        List<Document> found = new ArrayList<>(1);
        table.get(List.of(key), found::add);
        return found.stream().findFirst();
    }

    private static Document encode(Hold hold) {
        Owed.OfStream versions = hold.owed() instanceof Owed.OfStream own
                ? own
                : new Owed.OfStream(hold.stream(), hold.version(), hold.version());
        StoredTag tagged = hold.owed() instanceof Owed.OfTag own
                ? new StoredTag(own.tag(), own.first(), own.last(), own.count())
                : null;
        var stored = new StoredHold(
                hold.stream(),
                versions.first(),
                versions.last(),
                hold.attempts(),
                hold.retryAt(),
                hold.message(),
                hold.since(),
                tagged);
        var revision = new Revision(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
        return new Document(hold.key(), revision, Position.START, Document.State.PARKED, Json.of(stored), Json.NULL);
    }

    private static Hold decode(Document document) {
        StoredHold stored = document.body().as(StoredHold.class);
        StoredTag tagged = stored.tagged;
        Owed owed = tagged == null
                ? new Owed.OfStream(stored.stream, stored.from, stored.through)
                : new Owed.OfTag(tagged.tag, tagged.from, tagged.through, tagged.count);
        return new Hold(
                owed,
                stored.stream,
                stored.from,
                stored.attempts,
                stored.retryAt,
                stored.message,
                Objects.requireNonNullElse(stored.since, stored.retryAt));
    }
}
