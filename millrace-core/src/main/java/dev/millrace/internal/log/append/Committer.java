package dev.millrace.internal.log.append;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.log.LogFailures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * Group commit: whatever arrives during one commit goes into the next, in order of arrival.
 *
 * <p>One thread commits at a time. A blocking caller that finds nobody committing does it itself, and so pays for no
 * hand-off. If others have queued up by the time it is done, a background thread takes over until the queue is empty.
 */
public final class Committer {
    public static final int QUEUE_APPENDS = 100_000;
    public static final long QUEUE_BYTES =
            Math.max(8L << 20, Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 8));
    private static final int GROUP_EVENTS = 4_096;

    /** Waking this many callers takes so long that the next commit had better begin meanwhile. */
    private static final int MANY_REQUESTS = 8;

    private static final long OUT_OF_MEMORY_PAUSE_NANOS = 10_000_000;

    private final GroupWriter writer;
    private final Executor background;
    private final Deque<AppendRequest> queue = new ArrayDeque<>();
    private long queuedBytes;
    private int answering;
    private boolean isCommitting;
    private boolean isClosed;

    public Committer(GroupWriter writer, Executor background) {
        this.writer = writer;
        this.background = background;
    }

    /**
     * Sees to it that the request is answered.
     *
     * @param mayBlock whether the calling thread may be used
     * @throws MillraceException {@code overloaded} or {@code closed}
     */
    public void submit(AppendRequest request, boolean mayBlock) {
        List<AppendRequest> alone = List.of(request);
        synchronized (this) {
            if (isClosed) {
                throw LogFailures.closed();
            }
            if (isCommitting || !mayBlock) {
                enqueue(request);
                if (!isCommitting) {
                    isCommitting = true;
                    handOver();
                }
                return;
            }
            isCommitting = true;
        }
        // A driver that gave up on seeing the flag would look like an outage to everyone in the queue.
        boolean wasInterrupted = Thread.interrupted();
        commit(alone);
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        if (continues()) {
            handOver();
        }
    }

    /** Refuses further requests, and waits until those taken are answered. */
    public synchronized void close() {
        isClosed = true;
        boolean wasInterrupted = false;
        while (isCommitting || answering > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void enqueue(AppendRequest request) {
        if (queue.size() >= QUEUE_APPENDS || queuedBytes + request.weight() > QUEUE_BYTES) {
            throw Code.OVERLOADED.failure(
                    "appends arrive faster than the log can store them, and this one was not written; "
                            + "wait for earlier ones to finish, then try again");
        }
        queue.add(request);
        queuedBytes += request.weight();
    }

    private void handOver() {
        try {
            background.execute(this::drain);
        } catch (RuntimeException | Error noThread) {
            giveUp(noThread);
        }
    }

    private void drain() {
        try {
            do {
                commit(take());
            } while (continues());
        } catch (RuntimeException | Error failure) {
            giveUp(failure);
        }
    }

    /** Fails all that waits, so that the turn can be given up. */
    private void giveUp(Throwable failure) {
        do {
            failQueue(failure);
        } while (continues());
    }

    private synchronized void failQueue(Throwable failure) {
        for (AppendRequest next = queue.poll(); next != null; next = queue.poll()) {
            queuedBytes -= next.weight();
            fail(next, failure);
        }
    }

    @SuppressWarnings("ForLoopReplaceableByForEach") // An iterator would take memory.
    private static void fail(List<AppendRequest> group, Throwable failure) {
        for (int i = 0; i < group.size(); i++) {
            fail(group.get(i), failure);
        }
    }

    /** Its caller waits without a time limit, so this tries until there is the little memory that an answer takes. */
    private static void fail(AppendRequest request, Throwable failure) {
        while (!request.answer().isDone()) {
            try {
                request.answer().completeExceptionally(failure);
            } catch (OutOfMemoryError stillShort) {
                LockSupport.parkNanos(OUT_OF_MEMORY_PAUSE_NANOS);
            }
        }
    }

    /** Gives up the turn unless there is more to commit. */
    private synchronized boolean continues() {
        isCommitting = !queue.isEmpty();
        if (isClosed) {
            notifyAll();
        }
        return isCommitting;
    }

    /** Takes the first request whatever its size, and as many more as fit. */
    private synchronized List<AppendRequest> take() {
        // With all its room at once, so that running out of memory loses no request.
        List<AppendRequest> group = new ArrayList<>(Math.min(queue.size(), GROUP_EVENTS));
        int events = 0;
        long bytes = 0;
        for (AppendRequest next = queue.peek(); next != null; next = queue.peek()) {
            events += next.events();
            bytes += next.weight();
            if (!group.isEmpty() && (events > GROUP_EVENTS || bytes > Limits.APPEND_BYTES)) {
                break;
            }
            group.add(queue.remove());
            queuedBytes -= next.weight();
        }
        return group;
    }

    /** Returns once the answers are on their way. The count may dip below zero until then, while the turn is still held. */
    private void answerInBackground(List<AppendRequest> group, Runnable answers) {
        background.execute(() -> {
            try {
                answers.run();
            } catch (RuntimeException | Error failure) {
                fail(group, failure);
            } finally {
                countAnswering(-1);
            }
        });
        countAnswering(1);
    }

    private synchronized void countAnswering(int change) {
        answering += change;
        if (isClosed) {
            notifyAll();
        }
    }

    private void commit(List<AppendRequest> group) {
        try {
            Runnable answers = writer.write(group);
            if (group.size() < MANY_REQUESTS) {
                answers.run();
            } else {
                answerInBackground(group, answers);
            }
        } catch (RuntimeException | Error failure) {
            // Otherwise each group in the queue would wait out a time-out of its own, one after another.
            if (failure instanceof MillraceException known && known.code() == Code.UNAVAILABLE) {
                failQueue(failure);
            }
            fail(group, failure);
        }
    }
}
