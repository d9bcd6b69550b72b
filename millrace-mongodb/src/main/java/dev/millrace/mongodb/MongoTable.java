package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.cursor.TimeoutMode;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.KeyRange;
import dev.millrace.document.PageBuilder;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * A generation's documents, opaque to other programs. An {@code _id} is the partition in two hexadecimal digits and then
 * the key, so the one index that MongoDB keeps anyway serves both gets and scans.
 */
record MongoTable(MongoConnection connection, MongoCollection<BsonDocument> documents) implements DocumentTable {
    private static final int PARTITION_DIGITS = 2;
    private static final int FIRST_QUERY_DOCUMENTS = 16;
    private static final String REVISION = "revision";

    @Override
    public void get(Collection<String> keys, Consumer<Document> receiver) {
        for (List<String> ids :
                MongoBatches.of(keys.stream().map(MongoTable::id).toList())) {
            connection.run(() -> documents
                    .find(in("_id", ids))
                    .batchSize(ids.size() + 1)
                    .timeoutMode(TimeoutMode.ITERATION)
                    .forEach(found -> receiver.accept(read(found))));
        }
    }

    @Override
    public void put(List<Document> batch) {
        for (List<Document> part : MongoBatches.of(batch)) {
            // A taken id means that the revision is there already, or that another writer inserted a lower one just
            // now.
            connection.run(() -> write(write(part, true), false));
        }
    }

    /** Writes where the table holds a lower revision, and returns the documents whose insertion found the id taken. */
    private List<Document> write(List<Document> batch, boolean upsert) {
        if (batch.isEmpty()) {
            return batch;
        }
        List<ReplaceOneModel<BsonDocument>> writes = batch.stream()
                .map(document -> new ReplaceOneModel<>(
                        and(
                                eq(id(document.key())),
                                lt(REVISION, document.revision().value())),
                        stored(document),
                        new ReplaceOptions().upsert(upsert)))
                .toList();
        try {
            documents.bulkWrite(writes, new BulkWriteOptions().ordered(false));
            return List.of();
        } catch (MongoBulkWriteException e) {
            if (e.getWriteConcernError() != null || !e.getWriteErrors().stream().allMatch(MongoFailures::isIdTaken)) {
                throw e;
            }
            return e.getWriteErrors().stream()
                    .map(error -> batch.get(error.getIndex()))
                    .toList();
        }
    }

    @Override
    public List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes) {
        return connection.call(
                () -> KeyRange.scan(partitions, afterKey, new PageBuilder<>(maxDocuments, maxBytes), this::fill));
    }

    @Override
    public List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes) {
        var page = new PageBuilder<Document>(maxDocuments, maxBytes);
        connection.run(() -> fill(KeyRange.after(partition, afterKey), page));
        return page.items();
    }

    /** MongoDB cuts a reply only at 16 MiB, so each query asks for as many as the sizes seen so far leave room for. */
    private void fill(KeyRange range, PageBuilder<Document> page) {
        Bson from = gte("_id", prefix(range.firstPartition()) + range.firstKey());
        Bson to = range.endPartition() == Partitions.COUNT ? Filters.empty() : lt("_id", prefix(range.endPartition()));
        for (long wanted = FIRST_QUERY_DOCUMENTS; page.hasRoom(); ) {
            int limit = (int) Math.min(wanted, page.itemsLeft());
            int found = 0;
            long bytes = 0;
            try (MongoCursor<BsonDocument> cursor = documents
                    .find(and(from, to))
                    .sort(Sorts.ascending("_id"))
                    .limit(limit)
                    .batchSize(limit)
                    .cursor()) {
                for (; page.hasRoom() && cursor.hasNext(); found++) {
                    Document document = read(cursor.next());
                    page.add(document, document.size());
                    bytes += document.size();
                    from = Filters.gt("_id", id(document.key()));
                }
            }
            if (found < limit) {
                return;
            }
            wanted = page.bytesLeft() * found / bytes + 1;
        }
    }

    @Override
    public boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement) {
        return connection.call(() -> {
            if (seen == null) {
                return replacement == null
                        ? documents.find(eq(id(key))).first() == null
                        : MongoFailures.inserts(() -> documents.insertOne(stored(replacement)));
            }
            Bson asSeen = and(eq(id(key)), eq(REVISION, seen.value()));
            return replacement == null
                    ? documents.deleteOne(asSeen).getDeletedCount() == 1
                    : documents.replaceOne(asSeen, stored(replacement)).getMatchedCount() == 1;
        });
    }

    private static String prefix(int partition) {
        return HexFormat.of().toHexDigits((byte) partition);
    }

    private static String id(String key) {
        return prefix(Partitions.of(key)) + key;
    }

    private static BsonDocument stored(Document document) {
        return new BsonDocument("_id", new BsonString(id(document.key())))
                .append(REVISION, new BsonInt64(document.revision().value()))
                .append("position", new BsonString(document.position().toString()))
                .append("state", new BsonString(document.state().name()))
                .append("body", new BsonBinary(document.body().bytes()))
                .append("memo", new BsonBinary(document.memo().bytes()));
    }

    private static Document read(BsonDocument stored) {
        return new Document(
                stored.getString("_id").getValue().substring(PARTITION_DIGITS),
                new Revision(stored.getInt64(REVISION).getValue()),
                Position.parse(stored.getString("position").getValue()),
                Document.State.valueOf(stored.getString("state").getValue()),
                Json.trusted(stored.getBinary("body").getData()),
                Json.trusted(stored.getBinary("memo").getData()));
    }
}
