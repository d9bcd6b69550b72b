package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.regex;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.client.MongoCollection;
import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;

/** Keeps each record as {@code {_id: name, stamp, value: JSON text}}. */
record MongoCatalog(MongoConnection connection, MongoCollection<BsonDocument> records) implements Catalog {

    @Override
    public Optional<Stamped> get(String name) {
        return connection.call(
                () -> Optional.ofNullable(records.find(eq(name)).first()).map(MongoCatalog::read));
    }

    @Override
    public Map<String, Stamped> list(String prefix) {
        var found = new TreeMap<String, Stamped>();
        connection.run(() -> records.find(regex("_id", "^" + Pattern.quote(prefix)))
                .forEach(record -> found.put(record.getString("_id").getValue(), read(record))));
        return found;
    }

    @Override
    public boolean compareAndSet(String name, long expectedStamp, Json value) {
        BsonDocument record = new BsonDocument("_id", new BsonString(name))
                .append("stamp", new BsonInt64(expectedStamp + 1))
                .append("value", new BsonString(value.toString()));
        return connection.call(() -> expectedStamp == ABSENT
                ? MongoFailures.inserts(() -> records.insertOne(record))
                : records.replaceOne(and(eq(name), eq("stamp", expectedStamp)), record)
                                .getMatchedCount()
                        == 1);
    }

    @Override
    public void delete(String name) {
        connection.run(() -> records.deleteOne(eq(name)));
    }

    private static Stamped read(BsonDocument record) {
        return new Stamped(
                record.getInt64("stamp").getValue(),
                Json.trusted(record.getString("value").getValue().getBytes(UTF_8)));
    }
}
