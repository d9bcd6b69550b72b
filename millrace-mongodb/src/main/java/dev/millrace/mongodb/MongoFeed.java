package dev.millrace.mongodb;

import com.mongodb.MongoServerException;
import com.mongodb.ServerCursor;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import dev.millrace.document.ChangeFeed;
import dev.millrace.spi.source.Changes;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** A change stream of keys only, since an event with two large documents in it would end the stream. */
final class MongoFeed implements ChangeFeed {
    private static final int BATCH_KEYS = 1_000;
    private static final long WAIT_MILLIS = 500;

    /** InvalidResumeToken, ChangeStreamFatalError and ChangeStreamHistoryLost. */
    static final Set<Integer> CANNOT_RESUME = Set.of(260, 280, 286);

    private final MongoConnection connection;
    private final MongoCollection<RawBsonDocument> entries;
    private final FeedCounter counter;
    private final Runnable prepare;
    private final Runnable wake;

    /** MongoDB's resume token; before it has given one, the time to start at; empty if the feed must begin anew. */
    private String token;

    private long batches;

    /** The cursor under which the count was last compared. The driver takes another when it resumes by itself. */
    private @Nullable ServerCursor compared;

    private @Nullable MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> stream;

    /** Takes in {@code prepare} what must be done anew whenever the collection may have been dropped. */
    MongoFeed(
            MongoConnection connection,
            MongoCollection<RawBsonDocument> entries,
            FeedCounter counter,
            @Nullable String token,
            Runnable prepare,
            Runnable wake) {
        this.connection = connection;
        this.entries = entries;
        String[] batchesAndToken = Objects.requireNonNullElse(token, "0 ").split(" ", 2);
        this.counter = counter;
        this.batches = Long.parseLong(batchesAndToken[0]);
        this.token = batchesAndToken[1];
        this.prepare = prepare;
        this.wake = wake;
    }

    @Override
    public Changes poll() {
        // The server does the waiting, so the caller need not pause between polls.
        wake.run();
        return connection.call(() -> {
            try {
                return token.isEmpty() ? beginAnew() : next();
            } catch (MongoServerException e) {
                if (!CANNOT_RESUME.contains(e.getCode())) {
                    throw e;
                }
                return beginAnew();
            }
        });
    }

    private Changes next() {
        if (stream == null) {
            stream = token.startsWith("{")
                    ? watch().resumeAfter(BsonDocument.parse(token)).cursor()
                    : watch().startAtOperationTime(new BsonTimestamp(Long.parseLong(token)))
                            .cursor();
        }
        var keys = new HashSet<String>();
        for (var event = stream.tryNext(); event != null; event = stream.available() > 0 ? stream.next() : null) {
            if (event.getOperationType() == OperationType.INVALIDATE) {
                return beginAnew();
            }
            if (event.getDocumentKey() != null) {
                keys.add(MongoIds.keyOf(MongoIds.idOf(event.getDocumentKey())));
            }
        }
        if (wasPutBack(stream.getServerCursor(), !keys.isEmpty())) {
            return beginAnew();
        }
        token = Optional.ofNullable(stream.getResumeToken())
                .map(BsonDocument::toJson)
                .orElse(token);
        return new Changes(keys, false, batches + " " + token);
    }

    private boolean wasPutBack(@Nullable ServerCursor cursor, boolean hasChanges) {
        long known = batches;
        if (hasChanges) {
            batches = counter.raise();
        } else if (!Objects.equals(cursor, compared)) {
            batches = counter.read();
        }
        compared = cursor;
        return batches < (hasChanges ? known + 1 : known);
    }

    private Changes beginAnew() {
        close();
        token = "";
        prepare.run();
        batches = counter.raise();
        token = Long.toString(afterMajorityCommit(connection, entries));
        return new Changes(Set.of(), true, batches + " " + token);
    }

    /**
     * Left to itself a stream begins after the latest write, even one that reads cannot see yet because no majority has
     * it. Such a write would be missed by both the stream and the scan that follows.
     */
    static long afterMajorityCommit(MongoConnection connection, MongoCollection<RawBsonDocument> entries) {
        try (ClientSession session = connection.startSession()) {
            entries.find(session).projection(Projections.include("_id")).first();
            return session.getOperationTime().getValue() + 1;
        }
    }

    private ChangeStreamIterable<RawBsonDocument> watch() {
        return entries.watch(List.of(Aggregates.project(Projections.include("operationType", "documentKey"))))
                .batchSize(BATCH_KEYS)
                .maxAwaitTime(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
