package dev.millrace.testkit.contract;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.log.EventLog;
import dev.millrace.spi.log.LogStore;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** What every {@link LogStore} must do, tried through {@link EventLog}. A back end's test extends it. */
public abstract class LogContract
        implements LogAppending, LogReading, LogFidelity, LogFollowing, LogQuerying, LogConditions, LogRemoving {
    private final List<EventLog> opened = new ArrayList<>();
    private @Nullable LogStore store;
    private @Nullable EventLog log;

    /** Opens the store of the running test: empty the first time, and after that the same one again. */
    protected abstract LogStore open();

    /** Returns whether the store can be open several times at once, as it is in several processes. */
    protected boolean isShared() {
        return true;
    }

    @Override
    public final EventLog log() {
        if (log == null) {
            store = open();
            log = logOn(store);
        }
        return log;
    }

    @Override
    public final LogStore store() {
        log();
        return requireNonNull(store);
    }

    @Override
    public final EventLog otherLog() {
        EventLog first = log();
        return isShared() ? logOn(open()) : first;
    }

    @Override
    public final void closeLogs() {
        opened.forEach(EventLog::close);
        opened.clear();
        log = null;
    }

    @AfterEach
    final void closeAfterTest() {
        closeLogs();
    }

    /** Returns a log on a store, which is closed after the test. */
    protected final EventLog logOn(LogStore opening) {
        var next = new EventLog(opening, () -> NOW, new SimpleMeterRegistry());
        opened.add(next);
        return next;
    }
}
