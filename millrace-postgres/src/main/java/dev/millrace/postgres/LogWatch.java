package dev.millrace.postgres;

import dev.millrace.internal.task.Scheduler;
import dev.millrace.log.Position;
import dev.millrace.spi.log.AppendListeners;
import dev.millrace.task.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Tells listeners of appends: of this process's at once, of others' by NOTIFY, and by polling where that is lost, as it
 * is behind a pooler. It takes no thread or connection until somebody listens.
 */
final class LogWatch {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final SqlDatabase database;
    private final String channel;
    private final Supplier<Position> head;
    private final String writer = UUID.randomUUID().toString();
    private final AppendListeners listeners = new AppendListeners();
    private final List<Runnable> stops = new ArrayList<>();
    private Position polled = Position.START;
    private boolean isClosed;

    LogWatch(SqlDatabase database, String channel, Supplier<Position> head) {
        this.database = database;
        this.channel = channel;
        this.head = head;
    }

    /** Returns what this process's notifications say, so that it can ignore their echo. */
    String writer() {
        return writer;
    }

    synchronized Registration add(Runnable listener) {
        Registration registration = listeners.add(listener);
        if (stops.isEmpty() && !isClosed) {
            stops.add(Scheduler.threads().start("polling " + channel, this::poll)::close);
            stops.add(new ChannelListener(database, channel, this::tell, this::hear)::close);
        }
        return registration;
    }

    void tell() {
        listeners.tell();
    }

    void close() {
        synchronized (this) {
            isClosed = true;
        }
        stops.forEach(Runnable::run);
    }

    private void hear(String sender) {
        if (!sender.equals(writer)) {
            tell();
        }
    }

    private Duration poll() {
        Position now = head.get();
        if (!now.equals(polled)) {
            polled = now;
            tell();
        }
        return POLL;
    }
}
