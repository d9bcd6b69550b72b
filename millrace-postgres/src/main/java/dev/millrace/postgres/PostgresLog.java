package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.Catalog;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.postgres.LogSchema.ReadRoutine;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import dev.millrace.spi.log.Removal;
import dev.millrace.task.Registration;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log on PostgreSQL. Its positions are whole numbers with {@link Gaps}. */
final class PostgresLog implements LogStore {
    private static final String UNIQUE_VIOLATION = "23505";
    private static final int INSPECTED_ROWS_AT_ONCE = 64;

    private final SqlDatabase database;
    private final LogTracker known;
    private final LogWatch watch;
    private final String append;
    private final String appendOne;
    private final String find;

    /** Work that takes its own connections. */
    private interface SqlCall<T> {
        T run() throws SQLException;
    }

    PostgresLog(SqlDatabase database) {
        this.database = database;
        String channel = database.schema() + ".log";
        new SchemaInstaller(database, "log").install(LogSchema.scripts(channel));
        known = translating(() -> new LogTracker(database));
        watch = new LogWatch(database, channel, this::head);
        append = database.sql("CALL $schema.log2_append(" + "?, ".repeat(18) + "NULL)");
        find = database.sql("SELECT * FROM $schema.log2_find(?, ?, ?, ?, ?, ?, ?)");
        appendOne = database.sql("CALL $schema.log2_append_one(?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)");
    }

    @Override
    public String id() {
        return known.id().toString();
    }

    @Override
    public Position head() {
        return known.see(select("SELECT $schema.log2_position(?, ?)", row -> row.getLong(1))
                .get(0));
    }

    @Override
    public List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes) {
        ReadRoutine scan = direction == Direction.FORWARD ? ReadRoutine.FORWARD : ReadRoutine.BACKWARD;
        return select(scan.query(), this::event, "", from.firstWhole(direction), maxEvents, maxBytes);
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        ReadRoutine scan = direction == Direction.FORWARD ? ReadRoutine.STREAM_FORWARD : ReadRoutine.STREAM_BACKWARD;
        return select(scan.query(), this::event, stream.value(), from.value(), maxEvents, maxBytes);
    }

    @Override
    public long countAfter(Position position) {
        long head = head().major();
        return translating(() -> known.gapsBelow(head)).countAfter(position.major(), head);
    }

    @Override
    public boolean hasEventAt(Position position) {
        long seen = known.seen();
        long head = position.major() <= seen ? seen : head().major();
        return translating(() -> known.gapsBelow(head)).hasEventAt(position, head);
    }

    @Override
    public long rewinds() {
        return known.rewinds();
    }

    @Override
    public long noticeMark() {
        return known.markOf(known.token());
    }

    @Override
    public void skipPositions() {
        select("SELECT $schema.log2_skip(?, ?)", row -> row.getLong(1));
    }

    @Override
    public Registration onAppend(Runnable listener) {
        return watch.add(listener);
    }

    @Override
    public Optional<List<Place>> write(Batch batch) {
        Optional<List<Place>> places;
        try {
            places = attempt(connection -> append(connection, batch));
        } catch (SQLException e) {
            if (!SqlFailures.isHangUp(e)) {
                throw translate(e);
            }
            // If the first try was committed, the index of ids refuses this one.
            places = call(connection -> append(connection, batch));
            watch.tell();
        }
        if (places.isPresent()) {
            watch.tell();
        }
        return places;
    }

    @Override
    public Map<StreamId, Version> inspect(Map<StreamId, Set<String>> ids, Consumer<Event> found) {
        List<StreamId> streams = List.copyOf(ids.keySet());
        String[] names = streams.stream().map(StreamId::value).toArray(String[]::new);
        String[] keys = ids.entrySet().stream()
                .flatMap(of -> of.getValue().stream().map(eventId -> LogSchema.key(of.getKey(), eventId)))
                .toArray(String[]::new);
        String sql = database.sql("SELECT * FROM $schema.log2_inspect(?, ?, ?, ?)");
        // Only within a transaction does the driver fetch a few rows at a time, and each may hold a megabyte.
        long[] lasts = call(pooled -> SqlDatabase.inTransaction(pooled, connection -> {
            try (var query = prepare(connection, sql, names, keys)) {
                query.setFetchSize(INSPECTED_ROWS_AT_ONCE);
                try (ResultSet rows = query.executeQuery()) {
                    rows.next();
                    long[] versions = requireNonNull(longs(rows, 4));
                    while (rows.next()) {
                        found.accept(event(rows));
                    }
                    return versions;
                }
            }
        }));
        return IntStream.range(0, lasts.length)
                .filter(i -> lasts[i] != Batch.NO_VERSION)
                .boxed()
                .collect(Collectors.toMap(streams::get, i -> new Version(lasts[i])));
    }

    @Override
    public Matches find(List<Clause> clauses, int maxEvents, int maxBytes) {
        Object[] arguments = Stream.concat(
                        TagSchema.arguments(clauses, Position::major), Stream.of(maxEvents, maxBytes))
                .toArray();
        return call(connection -> {
            try (var query = prepare(connection, find, arguments);
                    ResultSet rows = query.executeQuery()) {
                rows.next();
                Position head = known.see(rows.getLong(1));
                long candidates = rows.getLong(2);
                List<Event> events = new ArrayList<>();
                while (rows.next()) {
                    events.add(event(rows));
                }
                boolean isEnd = events.size() == candidates && candidates < maxEvents;
                return new Matches(
                        events, isEnd ? head : events.get(events.size() - 1).position(), isEnd);
            }
        });
    }

    @Override
    public Position typesIndexedThrough() {
        return select("SELECT $schema.log2_indexed(?, ?)", row -> new Position(row.getLong(1), 0))
                .get(0);
    }

    @Override
    public void indexTypes(Position after, List<Event> events) {
        select(
                "SELECT $schema.log2_index_types(?, ?, ?, ?, ?, ?)",
                row -> row.getLong(1),
                after.major(),
                events.stream().map(event -> Clause.tagOfType(event.type())).toArray(String[]::new),
                events.stream().mapToLong(event -> event.position().major()).toArray(),
                events.stream().map(Event::type).toArray(String[]::new));
    }

    @Override
    public Optional<byte[]> readSnapshot(String key) {
        String sql = database.sql("SELECT body FROM $schema.log_snapshots WHERE key = ?");
        return call(connection -> Jdbc.rows(Jdbc.prepare(connection, sql, key), row -> row.getBytes(1))).stream()
                .findFirst();
    }

    @Override
    public void saveSnapshot(String key, byte[] snapshot, long noticeMark) {
        String sql = database.sql("SELECT $schema.log2_save_snapshot(?, ?, ?, ?)");
        call(connection -> {
            UUID token = known.token();
            return known.markOf(token) == noticeMark
                    ? Jdbc.rows(
                            Jdbc.prepare(connection, sql, token, known.seen(), key, snapshot), row -> row.getLong(1))
                    : List.of();
        });
    }

    @Override
    public void dropSnapshots() {
        call(connection -> Jdbc.execute(connection, database.sql(RemovalSchema.DROP_SNAPSHOTS)));
    }

    @Override
    public Catalog records() {
        return new PostgresCatalog(new SqlTable(database, "log_records"), "", LogSchema.IS_WHOLE);
    }

    @Override
    public void readBelow(Map<StreamId, Version> ends, Consumer<Event> found) {
        selectEvents(
                "SELECT * FROM $schema.log2_below(?, ?, ?, ?)",
                found,
                ends.keySet().stream().map(StreamId::value).toArray(String[]::new),
                ends.values().stream().mapToLong(Version::value).toArray());
    }

    @Override
    public List<StreamId> streams(String prefix, String after, int limit) {
        return select(
                "SELECT * FROM $schema.log2_streams(?, ?, ?, ?, ?)",
                row -> new StreamId(row.getString(1)),
                prefix,
                after,
                limit);
    }

    @Override
    public void lastEvents(List<StreamId> streams, Consumer<Event> found) {
        selectEvents("SELECT * FROM $schema.log2_lasts(?, ?, ?)", found, (Object)
                streams.stream().map(StreamId::value).toArray(String[]::new));
    }

    @Override
    public boolean remove(Position fence, List<Removal> removals) {
        return select(
                        "CALL $schema.log2_remove(?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                        row -> row.getBoolean(1),
                        RemovalSchema.arguments(fence, removals))
                .get(0);
    }

    @Override
    public void close() {
        watch.close();
        database.close();
    }

    private Optional<List<Place>> append(Connection connection, Batch batch) throws SQLException {
        try {
            long[] lastsAndHead = AppendArguments.isLoneEvent(batch)
                    ? appendOne(
                            connection, batch.guards().get(0), batch.entries().get(0))
                    : appendMany(connection, batch);
            if (lastsAndHead == null) {
                return Optional.empty();
            }
            long head = lastsAndHead[lastsAndHead.length - 1];
            known.see(head + batch.entries().size());
            return Optional.of(batch.places(lastsAndHead, i -> new Position(head + 1 + i, 0)));
        } catch (SQLException e) {
            if (SqlFailures.state(e).equals(UNIQUE_VIOLATION)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private long @Nullable [] appendOne(Connection connection, Batch.Guard guard, Batch.Entry entry)
            throws SQLException {
        try (var call = prepare(
                        connection,
                        appendOne,
                        watch.writer(),
                        guard.stream().value(),
                        guard.lowest(),
                        guard.highest(),
                        entry.id(),
                        entry.body());
                ResultSet row = call.executeQuery()) {
            row.next();
            long[] lastAndHead = {row.getLong(1), row.getLong(2)};
            return row.wasNull() ? null : lastAndHead;
        }
    }

    private long @Nullable [] appendMany(Connection connection, Batch batch) throws SQLException {
        try (var call = prepare(connection, append, AppendArguments.of(watch.writer(), batch));
                ResultSet row = call.executeQuery()) {
            row.next();
            return longs(row, 1);
        }
    }

    /** Passes events on a few at a time, since each may hold a megabyte. */
    private void selectEvents(String sql, Consumer<Event> found, Object... arguments) {
        call(pooled -> SqlDatabase.inTransaction(pooled, connection -> {
            try (var query = prepare(connection, database.sql(sql), arguments)) {
                query.setFetchSize(INSPECTED_ROWS_AT_ONCE);
                try (ResultSet rows = query.executeQuery()) {
                    while (rows.next()) {
                        found.accept(event(rows));
                    }
                }
            }
            return true;
        }));
    }

    private <T> List<T> select(String query, Jdbc.RowReader<T> reader, Object... arguments) {
        return call(connection -> Jdbc.rows(prepare(connection, database.sql(query), arguments), reader));
    }

    private Event event(ResultSet row) throws SQLException {
        return EventCodec.decode(
                new Version(row.getLong(2)), known.see(row.getLong(1)), ByteBuffer.wrap(row.getBytes(3)));
    }

    /** Prepares a call of one of the log's routines, whose first two arguments are always the same. */
    private PreparedStatement prepare(Connection connection, String sql, Object... arguments) throws SQLException {
        Stream<Object> all = Stream.concat(Stream.of(known.token(), known.seen()), Arrays.stream(arguments));
        return Jdbc.prepare(connection, sql, all.toArray());
    }

    private <T> T call(SqlDatabase.SqlWork<T> work) {
        return translating(() -> attempt(work));
    }

    /** A call that the server refuses for what this process has seen has done nothing, so it can be made again. */
    private <T> T attempt(SqlDatabase.SqlWork<T> work) throws SQLException {
        for (boolean wasUnexplained = false; ; ) {
            UUID token = known.token();
            try {
                return database.attempt(work);
            } catch (SQLException e) {
                if (!SqlFailures.state(e).equals(LogSchema.MISMATCH)) {
                    throw e;
                }
                known.renew();
                boolean isUnexplained = token.equals(known.token());
                if (isUnexplained && wasUnexplained) {
                    throw e;
                }
                wasUnexplained = isUnexplained;
            }
        }
    }

    private <T> T translating(SqlCall<T> errand) {
        try {
            return errand.run();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    private MillraceException translate(SQLException e) {
        return SqlFailures.isMissing(e) || SqlFailures.state(e).equals(LogSchema.MISMATCH)
                ? LogTracker.replaced(database)
                : database.translate(e);
    }

    private static long @Nullable [] longs(ResultSet row, int column) throws SQLException {
        Array array = row.getArray(column);
        return array == null
                ? null
                : Arrays.stream((Long[]) array.getArray())
                        .mapToLong(Long::longValue)
                        .toArray();
    }
}
