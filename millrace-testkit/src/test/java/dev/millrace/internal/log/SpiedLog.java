package dev.millrace.internal.log;

import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.MemoryLog;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A log in memory whose store records its calls, and runs a test's hook before each write. */
final class SpiedLog {
    final MemoryLog memory = new MemoryLog();
    final MeterRegistry meters = new SimpleMeterRegistry();
    final List<String> calls = new CopyOnWriteArrayList<>();
    final EventLog log;
    volatile Runnable beforeWrite = () -> {};

    SpiedLog() {
        LogStore sound = memory.reopen();
        var store = (LogStore) Proxy.newProxyInstance(
                LogStore.class.getClassLoader(), new Class<?>[] {LogStore.class}, (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    if (method.getName().equals("write")) {
                        beforeWrite.run();
                    }
                    try {
                        return method.invoke(sound, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        log = new EventLog(store, InstantSource.system(), meters);
    }

    /** Starts an append and holds its write until the result is completed; with a failure, the write throws that. */
    CompletableFuture<RuntimeException> holdACommit() {
        var outcome = new CompletableFuture<RuntimeException>();
        var isHeld = new CompletableFuture<Void>();
        beforeWrite = () -> {
            beforeWrite = () -> {};
            isHeld.complete(null);
            if (outcome.join() != null) {
                throw outcome.join();
            }
        };
        var ignored = log.appendAsync("held", Expected.any(), NewEvent.of("T", 0));
        isHeld.join();
        return outcome;
    }
}
