package dev.millrace.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Updates;
import org.bson.BsonDocument;

/**
 * Counts, in the database, the batches of changes that a site has received for one collection. A server that was restored
 * from a backup resumes a change stream without an error, but its count is then lower than the follower's.
 */
record FeedCounter(MongoCollection<BsonDocument> counters, String collection) {
    private static final String COUNT = "batches";

    long read() {
        BsonDocument counter = counters.find(Filters.eq(collection)).first();
        return counter == null ? 0 : counter.getNumber(COUNT).longValue();
    }

    /** Returns the new count. */
    long raise() {
        var options = new FindOneAndUpdateOptions().upsert(true).returnDocument(ReturnDocument.AFTER);
        return requireNonNull(counters.findOneAndUpdate(Filters.eq(collection), Updates.inc(COUNT, 1L), options))
                .getNumber(COUNT)
                .longValue();
    }
}
