package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.task.Scheduler;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** The connection on which a slot's changes arrive. */
final class SlotStream implements AutoCloseable {
    private static final int STATUS_SECONDS = 10;
    private static final Duration PING_INTERVAL = Duration.ofSeconds(2);

    private final SourceSession session;
    private @Nullable PGReplicationStream stream;
    private Scheduler.@Nullable Running pings;
    private long received;
    private long confirmed;

    SlotStream(SourceSession session) {
        this.session = session;
    }

    /** Returns the server's timeline, which a failover changes. */
    String timeline() {
        return session.call(connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("IDENTIFY_SYSTEM")) {
                row.next();
                return row.getString("systemid") + " " + row.getString("timeline");
            }
        });
    }

    int process() {
        return session.call(connection -> connection.unwrap(PGConnection.class).getBackendPID());
    }

    long create(ReplicationSlot slot, boolean isKept) {
        return session.call(connection -> {
            try {
                return slot.create(connection, isKept);
            } catch (SQLException e) {
                throw switch (SqlFailures.state(e)) {
                    case "53400" ->
                        session.failures()
                                .unavailable(
                                        "has no free replication slot; drop one that is unused, or raise max_replication_slots");
                    case "55P03" ->
                        session.failures()
                                .unavailable(
                                        "has a transaction that stays open, and a replication slot cannot begin until it ends; see pg_stat_activity");
                    default -> session.failures().inUse(e);
                };
            }
        });
    }

    void start(ReplicationSlot slot, String publication, long position) {
        received = position;
        stream = session.call(connection -> connection
                .unwrap(PGConnection.class)
                .getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(slot.name())
                .withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", publication)
                .withStartPosition(LogSequenceNumber.valueOf(position))
                .withStatusInterval(STATUS_SECONDS, TimeUnit.SECONDS)
                .withAutomaticFlush(false)
                .start());
        pings = Scheduler.threads().start("Keeping a replication connection open", this::keepAlive);
    }

    boolean isStarted() {
        return stream != null;
    }

    /** Returns the position up to which every commit has been read whole. */
    long received() {
        return received;
    }

    /** Reads one message, if one arrives within a millisecond. */
    synchronized boolean readInto(PgOutput output) {
        PGReplicationStream open = requireNonNull(stream);
        return session.call(connection -> {
            ByteBuffer message = open.readPending();
            if (message != null) {
                output.read(message);
            } else if (open.isClosed()) {
                throw session.failures().unavailable("has ended the replication; check that it runs");
            }
            if (!output.isInTransaction()) {
                received = Math.max(received, open.getLastReceiveLSN().asLong());
            }
            return message != null;
        });
    }

    /**
     * Lets the slot advance. The position is withdrawn at once, since a server takes whoever reports one for a standby, and
     * might make the application's commits wait for it.
     */
    synchronized void confirm(long position) {
        if (position > confirmed) {
            confirmed = position;
            report(LogSequenceNumber.valueOf(position));
            report(LogSequenceNumber.INVALID_LSN);
        }
    }

    /** Shows the server that this end is alive, and has it say how far it has got. */
    synchronized void ping() {
        report(LogSequenceNumber.INVALID_LSN);
    }

    @Override
    public synchronized void close() {
        if (pings != null) {
            pings.stop();
        }
        session.close();
    }

    /** The server ends a connection that is silent for a minute, and one read of rows may take longer. */
    private Duration keepAlive() {
        try {
            ping();
        } catch (MillraceException broken) {
            // The feed finds that out at its next poll.
        }
        return PING_INTERVAL;
    }

    private void report(LogSequenceNumber flushed) {
        PGReplicationStream open = requireNonNull(stream);
        open.setFlushedLSN(flushed);
        session.run(connection -> open.forceUpdateStatus());
    }
}
