package dev.millrace.internal.collection;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.collection.mirror.GridMirror;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks writes, lets the store decide them, and then brings the grid up to date. */
final class CollectionWriter {
    private static final int ATTEMPTS = 100;

    private final CollectionDefinition<?> definition;
    private final GridMirror mirror;
    private final CollectionStore store;
    private final InstantSource clock;
    private final Mapping mapping;

    CollectionWriter(CollectionDefinition<?> definition, GridMirror mirror, InstantSource clock, Mapping mapping) {
        this.mapping = mapping;
        this.definition = definition;
        this.mirror = mirror;
        this.store = mirror.store();
        this.clock = clock;
    }

    <T> Entry<T> put(Put<T> put, @Nullable Precondition condition, Function<T, Json> encode) {
        NewEntry entry = prepare(put, encode);
        String tag = condition == null
                ? store.put(List.of(entry)).get(0)
                : writeIf(put.key(), condition, seenTag -> store.putIf(entry, seenTag));
        mirror.refresh(List.of(put.key()));
        return new Entry<>(put.key(), put.document(), entry.expiresAt(), tag);
    }

    <T> void putAll(List<Put<T>> puts, Function<T, Json> encode) {
        if (puts.isEmpty()) {
            throw Code.INVALID_INPUT.failure("the bulk put has no documents; give at least one");
        }
        if (puts.size() > Limits.APPEND_EVENTS) {
            throw tooLarge("1,000 documents");
        }
        var entries = new LinkedHashMap<String, NewEntry>();
        long bytes = 0;
        int number = 0;
        for (Put<T> put : puts) {
            NewEntry entry = prepare(put, encode, ++number);
            entries.put(entry.key(), entry);
            bytes += entry.document().size();
            if (bytes > Limits.APPEND_BYTES) {
                throw tooLarge("4 MiB");
            }
        }
        store.put(List.copyOf(entries.values()));
        mirror.refresh(entries.keySet());
    }

    void delete(String key, @Nullable Precondition condition) {
        Names.checkId("key", key);
        if (condition == null) {
            store.delete(key);
        } else {
            writeIf(
                    key,
                    condition,
                    seenTag -> Optional.of(key)
                            .filter(same -> seenTag == null ? store.get(key).isEmpty() : store.deleteIf(key, seenTag)));
        }
        mirror.refresh(List.of(key));
    }

    /**
     * Judges the condition by what the store holds, and writes unless that has changed since.
     *
     * @param write is given the tag that was seen, even of an expired entry, and yields nothing if it no longer holds
     */
    private String writeIf(String key, Precondition condition, Function<@Nullable String, Optional<String>> write) {
        // A claim mostly finds its key free, so it need not look first.
        Optional<StoredEntry> held = condition instanceof Precondition.Absent ? Optional.empty() : store.get(key);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Entry<Json> current = held.filter(entry -> !entry.hasExpired(clock.instant()))
                    .map(TypedCollection::entry)
                    .orElse(null);
            if (!condition.holdsFor(current == null ? null : current.etag())) {
                throw new PreconditionFailedException(definition.name(), current, mapping::read);
            }
            Optional<String> written = write.apply(held.map(StoredEntry::tag).orElse(null));
            if (written.isPresent()) {
                return written.get();
            }
            held = store.get(key);
        }
        throw Code.OVERLOADED.failure("other writers keep changing this key; try again");
    }

    private <T> NewEntry prepare(Put<T> put, Function<T, Json> encode, int number) {
        try {
            return prepare(put, encode);
        } catch (MillraceException e) {
            throw new MillraceException(e.code(), "document " + number + " of the bulk put: " + e.getMessage(), e);
        }
    }

    private <T> NewEntry prepare(Put<T> put, Function<T, Json> encode) {
        Instant now = Instant.ofEpochMilli(clock.millis());
        return new NewEntry(
                Names.checkId("key", put.key()),
                BsonRules.check(encode.apply(put.document())),
                now,
                Objects.requireNonNullElse(put.expiry(), definition.expiry()).from(now),
                UUID.randomUUID());
    }

    private static MillraceException tooLarge(String limit) {
        return Code.TOO_LARGE.failure("the bulk put has over " + limit + "; send it in parts");
    }
}
