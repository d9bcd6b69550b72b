package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lte;
import static com.mongodb.client.model.Filters.not;
import static dev.millrace.mongodb.EntryIndexes.EXPIRES_AT;
import static dev.millrace.mongodb.EntryIndexes.WRITTEN_AT;
import static dev.millrace.mongodb.ExactFilters.literal;
import static dev.millrace.mongodb.ExactFilters.unchanged;

import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.cursor.TimeoutMode;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.PageBuilder;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.bson.BSONException;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;
import org.bson.json.JsonMode;
import org.bson.json.JsonParseException;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/**
 * A collection as an ordinary MongoDB collection, which other programs may write too. Where a string and another {@code
 * _id} read as the same key, the one that MongoDB sorts first is the entry.
 */
final class MongoEntries implements CollectionStore {
    private static final Bson BY_ID = Sorts.ascending("_id");
    private static final Bson ID_ONLY = Projections.include("_id");
    private static final JsonWriterSettings EXACT =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

    private final MongoConnection connection;
    private final MongoCollection<RawBsonDocument> entries;
    private final EntryIndexes indexes;
    private final FeedCounter counter;

    MongoEntries(MongoConnection connection, String name, String counters) {
        this.counter = new FeedCounter(connection.collection(counters), name);
        this.connection = connection;
        this.entries = connection.collection(name).withDocumentClass(RawBsonDocument.class);
        this.indexes = new EntryIndexes(connection, entries);
    }

    @Override
    public void get(Collection<String> keys, Consumer<StoredEntry> receiver) {
        connection.run(() -> find(keys, null, (key, found) -> receiver.accept(FromBson.entry(found))));
    }

    private void find(
            Collection<String> keys, @Nullable Bson projection, BiConsumer<String, RawBsonDocument> receiver) {
        for (List<String> part : MongoBatches.of(List.copyOf(keys))) {
            var wanted = new HashSet<>(part);
            entries.find(in("_id", MongoIds.of(part)))
                    .projection(projection)
                    .sort(BY_ID)
                    .batchSize(part.size() + 1)
                    .timeoutMode(TimeoutMode.ITERATION)
                    .forEach(found -> {
                        String key = MongoIds.keyOf(MongoIds.idOf(found));
                        if (wanted.remove(key)) {
                            receiver.accept(key, found);
                        }
                    });
        }
    }

    /** Returns the {@code _id}s under which the store holds those of the keys that need not be strings. */
    private Map<String, BsonValue> heldIds(Stream<String> keys) {
        var ids = new HashMap<String, BsonValue>();
        find(
                keys.filter(key -> MongoIds.foreign(key).isPresent()).toList(),
                ID_ONLY,
                (key, found) -> ids.put(key, MongoIds.idOf(found)));
        return ids;
    }

    @Override
    public List<String> put(List<NewEntry> batch) {
        var tags = new ArrayList<String>();
        for (List<NewEntry> part : MongoBatches.of(batch)) {
            connection.run(() -> {
                Map<String, BsonValue> held = heldIds(part.stream().map(NewEntry::key));
                var writes = new ArrayList<WriteModel<RawBsonDocument>>();
                for (NewEntry entry : part) {
                    BsonValue id = held.getOrDefault(entry.key(), new BsonString(entry.key()));
                    RawBsonDocument stored = ToBson.entry(id, entry);
                    writes.add(replacement(eq(id), stored, true));
                    tags.add(FromBson.tag(stored));
                }
                // Where a collation makes a filter match another _id, MongoDB refuses to change that.
                entries.bulkWrite(writes, new BulkWriteOptions().ordered(false));
            });
        }
        return tags;
    }

    @Override
    public Optional<String> putIf(NewEntry entry, @Nullable String seenTag) {
        return connection
                .call(() -> seenTag == null
                        ? insert(entry)
                        : seen(entry.key(), seenTag).flatMap(seen -> replace(seen, entry)))
                .map(FromBson::tag);
    }

    private Optional<RawBsonDocument> insert(NewEntry entry) {
        RawBsonDocument stored = ToBson.entry(new BsonString(entry.key()), entry);
        boolean wasFree =
                heldIds(Stream.of(entry.key())).isEmpty() && MongoFailures.inserts(() -> entries.insertOne(stored));
        if (!wasFree) {
            checkNoLookalike(entry.key());
        }
        return wasFree ? Optional.of(stored) : Optional.empty();
    }

    private void checkNoLookalike(String key) {
        RawBsonDocument held =
                entries.find(eq(new BsonString(key))).projection(ID_ONLY).first();
        if (held != null && !MongoIds.keyOf(MongoIds.idOf(held)).equals(key)) {
            throw MongoFailures.lookalikeKey();
        }
    }

    private Optional<RawBsonDocument> replace(RawBsonDocument seen, NewEntry entry) {
        RawBsonDocument stored = ToBson.entry(MongoIds.idOf(seen), entry);
        int matched = entries.bulkWrite(List.of(replacement(unchanged(seen), stored, false)))
                .getMatchedCount();
        return matched == 1 ? Optional.of(stored) : Optional.empty();
    }

    /** A plain replacement takes a name that begins with {@code $} for an operator; a pipeline's literal does not. */
    private static WriteModel<RawBsonDocument> replacement(Bson filter, RawBsonDocument stored, boolean upsert) {
        return ToBson.hasDollarNames(stored)
                ? new UpdateOneModel<>(
                        filter, List.of(Aggregates.replaceWith(literal(stored))), new UpdateOptions().upsert(upsert))
                : new ReplaceOneModel<>(filter, stored, new ReplaceOptions().upsert(upsert));
    }

    private Optional<RawBsonDocument> seen(String key, String tag) {
        var held = new ArrayList<RawBsonDocument>(1);
        find(List.of(key), null, (unused, found) -> held.add(found));
        return held.stream().filter(found -> FromBson.tag(found).equals(tag)).findFirst();
    }

    @Override
    public void delete(String key) {
        connection.run(() -> entries.deleteMany(ExactFilters.ids(MongoIds.of(List.of(key)))));
    }

    @Override
    public boolean deleteIf(String key, String seenTag) {
        return connection.call(() -> seen(key, seenTag)
                .map(seen -> entries.deleteOne(unchanged(seen)).getDeletedCount() == 1)
                .orElse(false));
    }

    @Override
    public Slice scan(@Nullable String cursor, int maxEntries, int maxBytes) {
        // $gt would stop at the end of one BSON type; an index bound goes on through all of them.
        FindIterable<RawBsonDocument> from = entries.find()
                .hint(BY_ID)
                .min(cursor == null ? null : bound(cursor))
                .sort(BY_ID)
                .limit(maxEntries + 1)
                .batchSize(maxEntries + 1);
        return connection.call(() -> {
            var page = new PageBuilder<StoredEntry>(maxEntries, maxBytes);
            try (MongoCursor<RawBsonDocument> found = from.cursor()) {
                while (found.hasNext()) {
                    RawBsonDocument stored = found.next();
                    if (!page.hasRoom()) {
                        return new Slice(page.items(), new BsonDocument("_id", MongoIds.idOf(stored)).toJson(EXACT));
                    }
                    StoredEntry entry = FromBson.entry(stored);
                    page.add(entry, entry.document().size());
                }
            }
            return new Slice(page.items(), null);
        });
    }

    private static BsonDocument bound(String cursor) {
        try {
            BsonDocument bound = BsonDocument.parse(Json.parse(cursor).toString());
            if (bound.keySet().equals(Set.of("_id"))) {
                return bound;
            }
        } catch (MillraceException | JsonParseException | BSONException | IllegalArgumentException notOurs) {
            // Refused below, like any other string that no scan returned.
        }
        throw Code.INVALID_QUERY.failure("that is not a cursor; give one exactly as a scan returned it");
    }

    @Override
    public List<String> newest(int count, Instant now) {
        if (indexes.areBuilding()) {
            // Sorting the whole collection might never end in time, and a cache may begin empty.
            return List.of();
        }
        return connection.call(() -> entries.find(not(expired(now)))
                .projection(ID_ONLY)
                .sort(Sorts.descending(WRITTEN_AT))
                .limit(count)
                .timeoutMode(TimeoutMode.ITERATION)
                .map(found -> MongoIds.keyOf(MongoIds.idOf(found)))
                .into(new ArrayList<>()));
    }

    @Override
    public int sweep(Instant now, int limit) {
        if (indexes.areBuilding()) {
            // Each sweep would read the whole collection. What has expired is hidden meanwhile.
            return 0;
        }
        return connection.call(() -> {
            List<BsonValue> ids = entries.find(expired(now))
                    .projection(ID_ONLY)
                    .limit(limit)
                    .map(found -> MongoIds.idOf(found))
                    .into(new ArrayList<>());
            if (!ids.isEmpty()) {
                entries.deleteMany(and(in("_id", ids), expired(now)));
            }
            return ids.size();
        });
    }

    private static Bson expired(Instant now) {
        return lte(EXPIRES_AT, new BsonDateTime(now.toEpochMilli()));
    }

    @Override
    public ChangeFeed changes(@Nullable String token, Runnable wake) {
        if (token != null) {
            // The member that began the feed may have left before the indexes were built.
            indexes.build();
        }
        return new MongoFeed(connection, entries, counter, token, indexes::build, wake);
    }
}
