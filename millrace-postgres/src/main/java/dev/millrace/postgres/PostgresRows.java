package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.spi.source.Row;
import dev.millrace.spi.source.RowReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads one source's rows. */
final class PostgresRows implements RowReader {
    /** A binary copy begins with a signature, flags and the length of an extension, which is empty. */
    private static final int HEADER_BYTES = 19;

    private static final String UNREADABLE =
            "PostgreSQL fails on a value of this row; make the source's `where` work for it, and see the server's log";

    private final SourceSession session;
    private final SourcePlan plan;
    private final boolean isCompact;

    PostgresRows(SourceSession session, SourcePlan plan) {
        this.session = session;
        this.plan = plan;
        this.isCompact = plan.isCompact();
    }

    /** Runs a copy of a key and perhaps one more value, which may be null. */
    static void copy(Connection connection, String sql, BiConsumer<String, byte @Nullable []> found)
            throws SQLException {
        CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
        int skip = HEADER_BYTES;
        for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
            ByteBuffer row = ByteBuffer.wrap(message).position(skip);
            skip = 0;
            int values = row.getShort();
            if (values > 0) {
                int length = row.getInt();
                String key = new String(message, row.position(), length, UTF_8);
                row.position(row.position() + length);
                found.accept(
                        key,
                        values == 1 || row.getInt() < 0
                                ? null
                                : Arrays.copyOfRange(message, row.position(), message.length));
            }
        }
    }

    @Override
    public void read(List<String> keys, Consumer<Row> found) {
        List<List<String>> values =
                keys.stream().map(this::valuesOf).filter(Objects::nonNull).toList();
        Set<String> given = new HashSet<>();
        session.run(connection -> read(connection, values, plan::rowsWith, row -> {
            if (given.add(row.key())) {
                found.accept(row);
            }
        }));
    }

    @Override
    public @Nullable String scan(@Nullable String after, int limit, Consumer<Row> found) {
        List<String> keys = new ArrayList<>();
        boolean isRead = session.call(connection ->
                tryCopy(connection, plan.rowsAfter(after == null ? null : valuesOf(after), limit), (key, json) -> {
                    keys.add(key);
                    found.accept(row(key, json));
                }));
        if (!isRead) {
            String last = keys.isEmpty() ? after : keys.get(keys.size() - 1);
            keys.clear();
            session.run(connection -> copy(
                    connection,
                    plan.keysAfter(last == null ? null : valuesOf(last), limit),
                    (key, none) -> keys.add(key)));
            read(keys, found);
        }
        return keys.size() < limit ? null : keys.get(limit - 1);
    }

    @Override
    public void close() {
        session.close();
    }

    /**
     * Narrows a read that fails on a value down to the keys at fault. One of them is no key of the table if the log has it
     * from before the primary key changed its type. Otherwise its row cannot be read, which is a problem of that row alone.
     */
    private void read(
            Connection connection,
            List<List<String>> keys,
            Function<List<List<String>>, String> statement,
            Consumer<Row> found)
            throws SQLException {
        if (keys.isEmpty() || tryCopy(connection, statement.apply(keys), (key, json) -> found.accept(row(key, json)))) {
            return;
        }
        if (keys.size() > 1) {
            read(connection, keys.subList(0, keys.size() / 2), plan::onlyRowsWith, found);
            read(connection, keys.subList(keys.size() / 2, keys.size()), plan::onlyRowsWith, found);
        } else if (!tryCopy(connection, plan.onlyRowsWith(keys), (key, json) -> found.accept(row(key, json)))) {
            tryCopy(connection, plan.keysFor(keys), (key, none) -> found.accept(Row.refused(key, UNREADABLE)));
        }
    }

    /** Returns false if the copy has ended at a value. */
    private static boolean tryCopy(Connection connection, String sql, BiConsumer<String, byte @Nullable []> found)
            throws SQLException {
        try {
            copy(connection, sql, found);
            return true;
        } catch (SQLException e) {
            if (SourceSession.isBadValue(e)) {
                return false;
            }
            throw e;
        }
    }

    private Row row(String key, byte @Nullable [] json) {
        if (json == null) {
            return Row.tooLarge(key);
        }
        return isCompact ? Row.of(key, Json.trusted(json)) : Row.parse(key, json);
    }

    /** Returns the text of each column of a key; null if it cannot be one of this table's. */
    private @Nullable List<String> valuesOf(String key) {
        int columns = plan.root().table().key().size();
        if (columns == 1) {
            return List.of(key);
        }
        List<String> values = new ArrayList<>(columns);
        try (JsonParser parser = JsonCodec.parser(key)) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                while (parser.nextToken().isScalarValue()) {
                    values.add(parser.getText());
                }
            }
        } catch (IOException notAnArray) {
            return null;
        }
        return values.size() == columns ? values : null;
    }
}
