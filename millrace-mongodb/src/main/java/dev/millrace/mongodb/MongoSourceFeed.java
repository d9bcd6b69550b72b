package dev.millrace.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.MongoServerException;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.RowReader;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Follows one collection by a change stream of keys. A token holds only under the primary's election in which it was given
 * out: after any other the data may have been put back, which a change stream does not tell.
 */
final class MongoSourceFeed implements Feed {
    private static final long WAIT_MILLIS = 20;
    private static final long REVIEW_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long NO_MARK = Long.MAX_VALUE;

    private final String source;
    private final MongoRows rows;
    private final MongoConnection connection;
    private final String setting;

    /** MongoDB's resume token; before it has given one, the time to start at; empty if the feed must begin anew. */
    private String position;

    private @Nullable MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> stream;
    private long mark = NO_MARK;
    private long reviewedAt = System.nanoTime();
    private boolean isOutdated;

    MongoSourceFeed(String source, MongoRows rows, @Nullable String token) {
        this.source = source;
        this.rows = rows;
        this.connection = rows.connection();
        try {
            this.setting = settingOf(connection.hello());
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
        this.position = token != null && token.startsWith(setting) ? token.substring(setting.length()) : "";
    }

    @Override
    public Map<String, Changes> poll(Set<String> paused) {
        if (paused.contains(source)) {
            closeStream();
            return Map.of();
        }
        if (System.nanoTime() - reviewedAt >= REVIEW_NANOS) {
            review();
        }
        return isOutdated
                ? Map.of()
                : Map.of(source, connection.call(() -> {
                    try {
                        return position.isEmpty() ? beginAnew() : next();
                    } catch (MongoServerException e) {
                        if (!MongoFeed.CANNOT_RESUME.contains(e.getCode())) {
                            throw e;
                        }
                        return beginAnew();
                    }
                }));
    }

    @Override
    public RowReader rows(String source) {
        return rows;
    }

    /** The mark is the primary's last write, which a majority may not have yet. */
    @Override
    public void mark(String source) {
        mark = review().getTimestamp("operationTime").getValue();
    }

    @Override
    public boolean isOutdated() {
        return isOutdated;
    }

    @Override
    public void abort() {
        rows.close();
    }

    @Override
    public void close() {
        try (rows) {
            closeStream();
        }
    }

    private BsonDocument review() {
        BsonDocument hello = connection.hello();
        reviewedAt = System.nanoTime();
        isOutdated |= !settingOf(hello).equals(setting);
        return hello;
    }

    private String settingOf(BsonDocument hello) {
        String all = String.join(
                "\n",
                String.valueOf(hello.get("setName")),
                String.valueOf(hello.get("electionId")),
                connection.databaseName(),
                rows.collection(),
                rows.omitted().toString());
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)) + " ";
    }

    private Changes next() {
        if (stream == null) {
            stream = (position.startsWith("{")
                            ? watch().resumeAfter(BsonDocument.parse(position))
                            : watch().startAtOperationTime(new BsonTimestamp(Long.parseLong(position))))
                    .cursor();
        }
        // A new stream's token has the time at which it starts, which may be that of a write that no majority has yet.
        boolean isMarkCommitted = mark != NO_MARK && MongoFeed.afterMajorityCommit(connection, rows.documents()) > mark;
        Set<String> keys = new LinkedHashSet<>();
        boolean isEmpty = true;
        for (var event = stream.tryNext(); event != null; event = stream.available() > 0 ? stream.next() : null) {
            isEmpty = false;
            if (event.getOperationType() == OperationType.INVALIDATE) {
                return beginAnew();
            }
            if (event.getDocumentKey() != null) {
                keys.add(MongoIds.keyOf(MongoIds.idOf(event.getDocumentKey())));
            }
        }
        BsonDocument token = stream.getResumeToken();
        boolean hasPassed = false;
        if (token != null) {
            position = token.toJson();
            // The events of a transaction share one time, and more of them may follow.
            hasPassed = timeOf(token) > mark || (isEmpty && isMarkCommitted && timeOf(token) == mark);
        }
        if (hasPassed) {
            mark = NO_MARK;
        }
        return new Changes(keys, List.of(), false, setting + position, isEmpty || hasPassed, hasPassed, null);
    }

    /** A token is a type's byte and the time that the stream has reached, and then more, all in hexadecimal. */
    private static long timeOf(BsonDocument token) {
        return HexFormat.fromHexDigitsToLong(token.getString("_data").getValue(), 2, 18);
    }

    private Changes beginAnew() {
        closeStream();
        position = Long.toString(MongoFeed.afterMajorityCommit(connection, rows.documents()));
        return new Changes(List.of(), List.of(), true, setting + position, false, false, null);
    }

    private ChangeStreamIterable<RawBsonDocument> watch() {
        return rows.documents()
                .watch(List.of(Aggregates.project(Projections.include("operationType", "documentKey"))))
                .batchSize(Feed.MOST_RECORDS)
                .maxAwaitTime(WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void closeStream() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
