package dev.millrace.internal.consumer;

import dev.millrace.log.Event;
import dev.millrace.log.Position;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The calls of one consumer's handler that are under way in this instance. It outlasts a reset and a new start of the
 * consumer, as a call that hangs does. It is safe for any number of threads.
 */
final class Calls {
    private static final int KEPT_LATE = 1_024;

    private final Map<String, Thread> running = new ConcurrentHashMap<>();
    /** Calls that succeeded after their time was up, oldest first. Their events are held, and need no second call. */
    private final Set<Late> late = new LinkedHashSet<>();

    private final AtomicInteger overdue = new AtomicInteger();

    private record Late(String run, Position position) {}

    /** Begins a call on this thread, unless the key has one. */
    boolean begin(String key) {
        return running.putIfAbsent(key, Thread.currentThread()) == null;
    }

    void end(String key) {
        running.remove(key);
    }

    Optional<Thread> threadOf(String key) {
        return Optional.ofNullable(running.get(key));
    }

    /** Returns how many calls are past their time limit, and have yet to end. */
    int overdue() {
        return overdue.get();
    }

    void passedLimit() {
        overdue.incrementAndGet();
    }

    boolean isOnThisThread() {
        return running.containsValue(Thread.currentThread());
    }

    synchronized void endedLate(Run run, Event event, boolean hasSucceeded) {
        overdue.decrementAndGet();
        if (hasSucceeded) {
            late.add(new Late(run.id(), event.position()));
        }
        if (late.size() > KEPT_LATE) {
            late.remove(late.iterator().next());
        }
    }

    /** Returns, once, whether a call for an event has succeeded after its time was up. */
    synchronized boolean takeLateSuccess(Run run, Event event) {
        return !late.isEmpty() && late.remove(new Late(run.id(), event.position()));
    }
}
