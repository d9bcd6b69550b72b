package dev.millrace.mongodb;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.cursor.TimeoutMode;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Sorts;
import dev.millrace.document.StoredEntry;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Row;
import dev.millrace.spi.source.RowReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/** Reads a source's documents, as a majority has them. It owns its connection. */
record MongoRows(MongoConnection connection, String collection, List<String> omitted) implements RowReader {
    private static final JsonWriterSettings EXACT =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
    private static final int KEYS_PER_READ = Feed.MOST_RECORDS;

    MongoCollection<RawBsonDocument> documents() {
        return connection.collection(collection).withDocumentClass(RawBsonDocument.class);
    }

    @Override
    public void read(List<String> keys, Consumer<Row> found) {
        Set<String> seen = new HashSet<>();
        try (MongoCursor<RawBsonDocument> cursor = connection.call(() -> documents()
                .find(Filters.in("_id", MongoIds.of(keys)))
                .projection(Projections.exclude(omitted))
                .batchSize(2 * keys.size() + 1)
                .timeoutMode(TimeoutMode.ITERATION)
                .cursor())) {
            while (connection.call(cursor::hasNext)) {
                StoredEntry entry = FromBson.entry(cursor.next());
                found.accept(
                        seen.add(entry.key())
                                ? Row.parse(entry.key(), entry.document().bytes())
                                : Row.refused(
                                        entry.key(),
                                        "two documents have an _id that reads as this key, such as a number and its text; give one another _id"));
            }
        }
    }

    /** A comparison would see only the ids of one type, so this goes by the index's own order. */
    @Override
    public @Nullable String scan(@Nullable String after, int limit, Consumer<Row> found) {
        List<BsonDocument> ids = connection.call(() -> connection
                .collection(collection)
                .find()
                .hint(Sorts.ascending("_id"))
                .sort(Sorts.ascending("_id"))
                .min(after == null ? null : BsonDocument.parse(after))
                .projection(Projections.include("_id"))
                .limit(limit + 1)
                .batchSize(limit + 1)
                .into(new ArrayList<>()));
        List<String> keys = ids.stream()
                .limit(limit)
                .map(id -> MongoIds.keyOf(MongoIds.idOf(id)))
                .distinct()
                .toList();
        for (int from = 0; from < keys.size(); from += KEYS_PER_READ) {
            read(keys.subList(from, Math.min(keys.size(), from + KEYS_PER_READ)), found);
        }
        return ids.size() > limit ? ids.get(limit).toJson(EXACT) : null;
    }

    @Override
    public void close() {
        connection.close();
    }
}
