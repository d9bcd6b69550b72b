package dev.millrace.postgres;

import dev.millrace.task.Scheduler;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Listens to a channel on a connection and a thread of its own, and connects again whenever that is lost. */
final class Listening implements AutoCloseable {
    private static final int WAIT_MILLIS = 200;
    private static final long PING_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Database database;
    private final String channel;
    private final Runnable onConnect;
    private final Consumer<String> onMessage;
    private final Scheduler.Running running;
    private volatile boolean isClosed;

    /**
     * Starts listening. The callbacks run on its thread.
     *
     * @param channel at most 63 characters, with no quote among them
     * @param onConnect called each time that listening has begun; what was sent before then is lost
     * @param onMessage is given each notification's payload
     */
    Listening(Database database, String channel, Runnable onConnect, Consumer<String> onMessage) {
        this.database = database;
        this.channel = channel;
        this.onConnect = onConnect;
        this.onMessage = onMessage;
        this.running = Scheduler.threads().start("listening to " + channel, this::step);
    }

    @Override
    public void close() {
        isClosed = true;
        running.close();
    }

    private Duration step() {
        try {
            // After a failure the first step only connects, so that the scheduler learns that it works again.
            return database.occupy(connection -> isRecovering() ? Duration.ZERO : listen(connection));
        } catch (SQLException e) {
            throw database.translate(e);
        }
    }

    private boolean isRecovering() {
        // The thread may get here before the constructor has ended.
        return running != null && running.failure().isPresent();
    }

    private Duration listen(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("LISTEN \"" + channel + '"');
            try {
                onConnect.run();
                receive(connection.unwrap(PGConnection.class), statement);
            } finally {
                if (!connection.isClosed()) {
                    statement.execute("UNLISTEN *");
                }
            }
        }
        return Duration.ofMillis(WAIT_MILLIS);
    }

    private void receive(PGConnection connection, Statement statement) throws SQLException {
        long pinged = System.nanoTime();
        while (!isClosed) {
            for (PGNotification notification : connection.getNotifications(WAIT_MILLIS)) {
                onMessage.accept(notification.getParameter());
            }
            // A connection that has silently died looks like one with nothing to say.
            if (System.nanoTime() - pinged > PING_NANOS) {
                statement.execute("SELECT 1");
                pinged = System.nanoTime();
            }
        }
    }
}
