package dev.millrace.postgres;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.LogFailures;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this process knows of the log: its id, the highest position that it has seen, and the gaps. Each call to the server
 * names the first two, so that the server notices when the log is not the one it was. It is safe for any number of threads.
 */
final class LogTracker {
    private static final Logger LOG = LoggerFactory.getLogger(LogTracker.class);

    private static final String SNAPSHOT = "SELECT h.id, " + LogSchema.IS_UNBROKEN + """
            , (SELECT max(position) FROM $schema.log_events),
              ARRAY(SELECT last FROM $schema.log_gaps ORDER BY last), ARRAY(SELECT next FROM $schema.log_gaps ORDER BY last),
              coalesce(h.token, h.id)
            FROM $schema.log_head h WHERE\s""" + LogSchema.IS_WHOLE;

    private final SqlDatabase database;
    private final AtomicLong seen = new AtomicLong();
    private volatile LogSnapshot snapshot;
    private volatile long rewinds;

    /**
     * The log at one moment.
     *
     * @param isUnbroken whether the server has run on these same rows since the last append
     */
    private record LogSnapshot(UUID id, boolean isUnbroken, long head, Gaps gaps, UUID token) {}

    LogTracker(SqlDatabase database) throws SQLException {
        this.database = database;
        this.snapshot = take();
    }

    UUID id() {
        return snapshot.id;
    }

    /** Returns what calls name the log by: its id, until a notice has been appended. */
    UUID token() {
        return snapshot.token;
    }

    long markOf(UUID token) {
        return token.equals(id()) ? 0 : token.getLeastSignificantBits();
    }

    long seen() {
        return seen.get();
    }

    long rewinds() {
        return rewinds;
    }

    Position see(long position) {
        if (position > seen.get()) {
            seen.accumulateAndGet(position, Math::max);
        }
        return new Position(position, 0);
    }

    /** Returns all gaps below a position that has been seen. It asks the server only if there can be a new one. */
    Gaps gapsBelow(long position) throws SQLException {
        if (position - snapshot.head >= Gaps.NARROWEST) {
            renew();
        }
        return snapshot.gaps;
    }

    /**
     * Finds out why the server has refused a call. If a failover or a restore has taken away events that this process has
     * seen, it goes on with what is left.
     *
     * @throws MillraceException {@code log_mismatch} if it is another log, or rows have been deleted from this one
     */
    synchronized void renew() throws SQLException {
        long before = seen.get();
        LogSnapshot now = take();
        if (!now.id.equals(id())) {
            throw replaced(database);
        }
        if (before > now.head || now.gaps.isSkipped(before)) {

            if (now.isUnbroken && !now.gaps.isSkipped(before)) {
                throw replaced(database);
            }
            LOG.warn(
                    "The log has lost its newest events, up to position {}, in a failover or a restore",
                    new Position(before, 0));
            snapshot = now;
            seen.set(now.head);
            rewinds = rewinds() + 1;
        } else if (!now.token.equals(token())) {
            // Retention may be about to delete the event that was seen last.
            see(now.head);
        }
        snapshot = now;
    }

    static MillraceException replaced(SqlDatabase database) {
        return LogFailures.replaced("the PostgreSQL schema " + database.schema());
    }

    private LogSnapshot take() throws SQLException {
        return database.attempt(connection -> {
            try (Statement query = connection.createStatement();
                    ResultSet row = query.executeQuery(database.sql(SNAPSHOT))) {
                if (!row.next()) {
                    throw replaced(database);
                }
                Long[] lasts = (Long[]) row.getArray(4).getArray();
                Long[] nexts = (Long[]) row.getArray(5).getArray();
                Map<Long, Long> gaps = new HashMap<>();
                for (int i = 0; i < lasts.length; i++) {
                    gaps.put(lasts[i], nexts[i]);
                }
                return new LogSnapshot(
                        row.getObject(1, UUID.class),
                        row.getBoolean(2),
                        row.getLong(3),
                        new Gaps(gaps),
                        row.getObject(6, UUID.class));
            }
        });
    }
}
