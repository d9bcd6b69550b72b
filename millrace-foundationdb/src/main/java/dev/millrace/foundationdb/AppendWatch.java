package dev.millrace.foundationdb;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.task.Scheduler;
import dev.millrace.spi.log.AppendListeners;
import dev.millrace.task.Registration;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Notifies listeners of appends, by watching the counter that each append increments. It starts on first use. */
final class AppendWatch {
    /** A watch can fail, or miss its change for long; it is set anew this often. */
    private static final Duration BACKSTOP = Duration.ofSeconds(2);

    private final Transactions transactions;
    private final byte[] key;
    private final AppendListeners listeners = new AppendListeners();
    private volatile Scheduler.@Nullable Running running;
    private volatile CompletableFuture<Void> watch = CompletableFuture.completedFuture(null);
    private boolean isClosed;

    AppendWatch(Transactions transactions, byte[] key) {
        this.transactions = transactions;
        this.key = key;
    }

    synchronized Registration add(Runnable listener) {
        Registration registration = listeners.add(listener);
        if (running == null && !isClosed) {
            running = Scheduler.threads().start("watching the log", this::rewatch);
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
        Optional.ofNullable(running).ifPresent(Scheduler.Running::close);
        watch.cancel(true);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The backstop covers a watch that fails.
    private Duration rewatch() {
        watch.cancel(true);
        watch = transactions.run(transaction -> transaction.watch(key));
        watch.thenRun(this::wake);
        // Only now: an append between telling and watching would go unnoticed.
        tell();
        return BACKSTOP;
    }

    private synchronized void wake() {
        requireNonNull(running).wake();
    }
}
