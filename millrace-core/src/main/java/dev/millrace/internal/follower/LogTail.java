package dev.millrace.internal.follower;

import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log's newest events once for all of a member's followers, and wakes only those whose filter takes one. So an
 * append costs a view that does not take it one test of its filter. It is safe for any number of threads.
 */
public final class LogTail implements Task {

    private static final int READ_EVENTS = 4_096;
    private static final int KEPT_EVENTS = 2 * READ_EVENTS;
    private static final int KEPT_BYTES =
            (int) Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 128);

    /** A store's notification can be lost. */
    private static final Duration POLL = Duration.ofSeconds(1);

    private final RedactedLog log;

    /** A watch lasts as long as its user holds it. */
    private final Set<TailWatch> watches = Collections.newSetFromMap(new WeakHashMap<>());

    private final Deque<Event> kept = new ArrayDeque<>();
    private long keptBytes;

    /** The place before the first event that is kept; null while the tail has no place in the log. */
    private @Nullable Checkpoint start;

    private long rewinds;
    private volatile long answeredAt = System.nanoTime();
    private Scheduler.@Nullable Running running;

    private LogTail(RedactedLog log) {
        this.log = log;
    }

    /** Starts the tail's task, which appends wake, and passes it on to be closed. */
    public static LogTail start(RedactedLog log, Scheduler scheduler, Consumer<AutoCloseable> keeper) {
        var tail = new LogTail(log);
        Scheduler.Running running = scheduler.start("The log", tail);
        synchronized (tail) {
            tail.running = running;
        }
        keeper.accept(running);
        keeper.accept(log.onAppend(running::wake));
        return tail;
    }

    public RedactedLog log() {
        return log;
    }

    /** Begins to watch for the events that a filter takes. The listener must be quick. */
    public TailWatch watch(Filter filter, Runnable onMatch) {
        var watch = new TailWatch(this, filter, onMatch);
        synchronized (this) {
            watches.add(watch);
            if (start != null) {
                watch.beginAt(start);
                watch.see(kept);
                return watch;
            }
        }
        wake();
        return watch;
    }

    /** Returns how long ago the log last answered. It is asked every second. */
    public Duration silence() {
        return Duration.ofNanos(System.nanoTime() - answeredAt);
    }

    /** Returns why the log could not be read, if so. */
    public synchronized Optional<TaskFailure> failure() {
        return running == null ? Optional.empty() : running.failure();
    }

    @Override
    public Duration step() {
        Duration rest = readOn();
        answeredAt = System.nanoTime();
        return rest;
    }

    private Duration readOn() {
        long rewindsBefore = log.rewinds();
        Checkpoint last = end();
        if (last == null) {
            Checkpoint head = Checkpoint.at(log, Position.END);
            beginAt(head, rewindsBefore).forEach(TailWatch::tell);
            return POLL;
        }
        List<Event> read =
                last.readOn(log.asStored(), READ_EVENTS, KEPT_BYTES / 2).orElse(null);
        if (read == null
                || log.notices().floors().floors().stream()
                        .anyMatch(floor -> floor.deleted().isAfter(last.position()))) {
            beginAt(null, rewindsBefore);
            return Duration.ZERO;
        }
        add(read).forEach(TailWatch::tell);
        // A store may return fewer events than there are, so only an empty read shows the head.
        return read.isEmpty() ? POLL : Duration.ZERO;
    }

    /** Returns up to so many events after a place, as they are stored, or nothing if that is not among those kept. */
    synchronized Optional<List<Event>> after(Checkpoint place, int count) {
        if (!isCurrent()) {
            return Optional.empty();
        }
        var later = new ArrayDeque<Event>();
        Checkpoint before = start;
        for (Iterator<Event> newestFirst = kept.descendingIterator(); newestFirst.hasNext(); ) {
            Event event = newestFirst.next();
            if (!event.position().isAfter(place.position())) {
                before = Checkpoint.of(event);
                break;
            }
            later.addFirst(event);
        }
        return place.equals(before) ? Optional.of(later.stream().limit(count).toList()) : Optional.empty();
    }

    /** Returns false while what is kept may have been lost from the log. */
    boolean isCurrent() {
        return start != null && rewinds == log.rewinds();
    }

    synchronized void wake() {
        if (running != null) {
            running.wake();
        }
    }

    /** Returns where to read on; null to begin at the head, which is also all that a tail without watches does. */
    private synchronized @Nullable Checkpoint end() {
        if (!isCurrent() || watches.isEmpty()) {
            return null;
        }
        return kept.isEmpty() ? start : Checkpoint.of(kept.getLast());
    }

    private synchronized List<TailWatch> beginAt(@Nullable Checkpoint head, long rewindsBefore) {
        kept.clear();
        keptBytes = 0;
        start = head;
        rewinds = rewindsBefore;
        if (head != null) {
            watches.forEach(watch -> watch.beginAt(head));
        }
        return List.copyOf(watches);
    }

    /** Returns the watches that take one of the events. */
    private synchronized List<TailWatch> add(List<Event> events) {
        for (Event event : events) {
            kept.add(event);
            keptBytes += event.size();
        }
        while (kept.size() > KEPT_EVENTS || keptBytes > KEPT_BYTES) {
            Event oldest = kept.remove();
            keptBytes -= oldest.size();
            start = Checkpoint.of(oldest);
        }
        return watches.stream().filter(watch -> watch.see(events)).toList();
    }
}
