package dev.millrace.postgres;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.task.Scheduler;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens to a channel on its own thread, and reconnects whenever the connection fails or notifications stop. */
final class ChannelListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelListener.class);
    private static final Duration PAUSE_WITHOUT_NOTIFICATIONS = Duration.ofSeconds(10);

    private final SqlDatabase database;
    private final String channel;
    private final Runnable onConnect;
    private final Consumer<String> onMessage;
    private final String probeChannel = "millrace.probe." + UUID.randomUUID();
    private final Signal tried = new Signal();
    private final Scheduler.Running running;
    private volatile @Nullable MillraceException failure;
    private volatile @Nullable ListenConnection listener;
    private boolean hasLoggedNoNotifications;

    /**
     * Starts listening. The callbacks run on its thread.
     *
     * @param channel at most 63 characters, with no quote among them
     * @param onConnect called each time that listening has begun; what was sent before then is lost
     * @param onMessage is given each notification's payload
     */
    ChannelListener(SqlDatabase database, String channel, Runnable onConnect, Consumer<String> onMessage) {
        this.database = database;
        this.channel = channel;
        this.onConnect = onConnect;
        this.onMessage = onMessage;
        this.running = Scheduler.threads().start("listening to " + channel, this::step);
    }

    /** Returns why notifications are being missed, if they are. It waits a bounded time for the first try to end. */
    Optional<MillraceException> failure() {
        tried.awaitChange(0, Duration.ofSeconds(SqlDatabase.REPLY_SECONDS));
        return tried.count() == 0 ? Optional.of(database.failures().notListening()) : Optional.ofNullable(failure);
    }

    @Override
    public void close() {
        running.close();
        ListenConnection open = listener;
        if (open != null) {
            open.close();
        }
    }

    /** A step succeeds only once a notification has arrived, so the pauses after failures go on growing until then. */
    private Duration step() {
        try {
            ListenConnection open = listener;
            if (open == null) {
                return connect();
            }
            if (!open.receive()) {
                fail(database.failures().noNotifications());
            }
            return Duration.ZERO;
        } catch (SQLException e) {
            throw fail(database.translate(e));
        } catch (MillraceException e) {
            throw fail(e);
        } catch (RuntimeException | Error e) {
            // Notifications that had arrived may not have been passed on.
            fail(database.failures().notListening());
            throw e;
        } finally {
            tried.raise();
        }
    }

    private Duration connect() throws SQLException {
        var opened = new ListenConnection(database, probeChannel, onMessage);
        listener = opened;
        if (opened.listen(channel)) {
            onConnect.run();
            failure = null;
            hasLoggedNoNotifications = false;
            return Duration.ZERO;
        }
        // It is no outage: the server answers, and the log's followers do without notifications.
        String message = fail(database.failures().noNotifications()).getMessage();
        if (!hasLoggedNoNotifications) {
            hasLoggedNoNotifications = true;
            LOG.info("{}", message);
        }
        return PAUSE_WITHOUT_NOTIFICATIONS;
    }

    private MillraceException fail(MillraceException cause) {
        failure = cause;
        ListenConnection open = listener;
        listener = null;
        if (open != null) {
            open.abort();
        }
        return cause;
    }
}
