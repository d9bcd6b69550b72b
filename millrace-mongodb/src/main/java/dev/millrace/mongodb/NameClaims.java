package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.eq;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Updates;
import dev.millrace.document.CollectionNames;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/** A deployment's records in {@code millrace.names}: its format, the names that are its own, and how they are spelt. */
record NameClaims(MongoConnection connection, MongoCollection<BsonDocument> records, String deployment) {
    static final String COLLECTION = "millrace.names";

    private static final int FORMAT = 2;

    /** Refuses a newer format and raises an older. Format 1 is laid out alike, so that is one write. */
    void claimDeployment() {
        String name = "millrace." + deployment;
        if (claim(name) < FORMAT) {
            connection.run(() -> records.updateOne(eq(name), Updates.max("format", FORMAT)));
        }
    }

    /** Claims and returns a collection's name in MongoDB: the spelling that is there, or else the first that was asked for. */
    String claimCollection(String name) {
        String asked = deployment + "_" + name;
        Optional<String> stored = CollectionNames.find(
                asked,
                storedSpellings(name),
                "copy the documents that you need into one of these MongoDB collections, and drop or rename the other");
        String id = "millrace." + deployment + "." + CollectionNames.fold(name);
        BsonDocument first = findOrInsert(record(id).append("spelling", new BsonString(stored.orElse(asked))));
        String recorded = first.getString("spelling").getValue();
        String spelling = stored.orElse(recorded);
        if (!spelling.equals(recorded)) {
            connection.run(() -> records.updateOne(eq(id), Updates.set("spelling", spelling)));
        }
        claim(spelling);
        return spelling;
    }

    private List<String> storedSpellings(String name) {
        String pattern = "^" + Pattern.quote(deployment + "_") + "(?i)" + Pattern.quote(name) + "$";
        return connection.call(() -> connection.collectionNames(pattern).stream()
                .filter(this::isOwnOrFree)
                .toList());
    }

    private boolean isOwnOrFree(String name) {
        BsonDocument held = records.find(eq(name)).first();
        return held == null || ownerOf(held).equals(deployment);
    }

    /** Returns the format under which the name was claimed. */
    private int claim(String name) {
        BsonDocument held = findOrInsert(record(name));
        int format = held.getNumber("format").intValue();
        Limits.checkFormat("documents: " + name + " in MongoDB", format, FORMAT);
        if (!ownerOf(held).equals(deployment)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "documents: the MongoDB collection " + name + " belongs to deployment " + ownerOf(held)
                            + "; rename this collection, or give deployment " + deployment + " another database");
        }
        return format;
    }

    private BsonDocument findOrInsert(BsonDocument mine) {
        return connection.call(() -> {
            BsonDocument found;
            do {
                found = records.find(eq(MongoIds.idOf(mine))).first();
            } while (found == null && !MongoFailures.inserts(() -> records.insertOne(mine)));
            return Objects.requireNonNullElse(found, mine);
        });
    }

    private BsonDocument record(String id) {
        return new BsonDocument("_id", new BsonString(id))
                .append("deployment", new BsonString(deployment))
                .append("format", new BsonInt32(FORMAT));
    }

    private static String ownerOf(BsonDocument record) {
        return record.getString("deployment").getValue();
    }
}
