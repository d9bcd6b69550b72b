package dev.millrace.internal.log;

import dev.millrace.internal.command.CommandLog;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.command.SnapshotStore;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Matches;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.MemoryLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A log in memory that counts the events which it hands out, and decides on them. */
final class CountedLog implements AutoCloseable {

    final MemoryLog memory = new MemoryLog();
    final AtomicLong eventsRead = new AtomicLong();
    final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    final List<String> refusals = new CopyOnWriteArrayList<>();
    volatile Runnable beforeFind = () -> {};
    private final List<EventLog> logs = new ArrayList<>();
    final EventLog log = open(EventMapping.plain());

    /** Starts the application anew, with a registry. */
    Decider decider(Events events) {
        var mapping = new EventMapping(events, Mapping.DEFAULT);
        EventLog opened = open(mapping);
        return new Decider(
                CommandLog.of(opened, () -> opened.reader().notices().erasures()),
                new SnapshotStore() {
                    @Override
                    public Optional<byte[]> read(String key) {
                        return memory.readSnapshot(key);
                    }

                    @Override
                    public void save(String key, byte[] snapshot, long erasures) {
                        new LogSnapshots(opened).save(key, snapshot, erasures);
                    }

                    @Override
                    public void refused(Class<?> type, String why) {
                        refusals.add(why);
                    }
                },
                mapping,
                now::get,
                Decider.DEFAULT_ATTEMPTS);
    }

    EventLog open(EventMapping mapping) {
        MemoryLog store = memory.reopen();
        var counting = (LogStore) Proxy.newProxyInstance(
                LogStore.class.getClassLoader(), new Class<?>[] {LogStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("find")) {
                        beforeFind.run();
                    }
                    Object result = method.invoke(store, arguments);
                    if (result instanceof Matches matches) {
                        eventsRead.addAndGet(matches.events().size());
                    } else if (result instanceof List<?> events) {
                        eventsRead.addAndGet(events.size());
                    }
                    return result;
                });
        var opened = new EventLog(counting, now::get, new SimpleMeterRegistry(), mapping);
        logs.add(opened);
        return opened;
    }

    /** Returns how many events some work reads. */
    long readBy(Runnable work) {
        long before = eventsRead.get();
        work.run();
        return eventsRead.get() - before;
    }

    void fill(String stream, int count, Object event) {
        for (int left = count; left > 0; left -= 1_000) {
            log.append(stream, Expected.any(), Collections.nCopies(Math.min(left, 1_000), event));
        }
    }

    @Override
    public void close() {
        logs.forEach(EventLog::close);
    }
}
