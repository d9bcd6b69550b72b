package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.limit.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * Group commit: whatever arrives during one commit goes into the next, in order of arrival.
 *
 * <p>One thread commits at a time. A blocking caller that finds nobody committing does it itself, and so pays for no
 * hand-off. If others have queued up by the time it is done, a background thread takes over until the queue is empty.
 */
final class Committer {
    static final int QUEUE_APPENDS = 100_000;
    static final long QUEUE_BYTES = 64L << 20;
    private static final int GROUP_EVENTS = 4_096;

    /** Waking this many callers takes so long that the next commit had better begin meanwhile. */
    private static final int MANY_REQUESTS = 8;

    private final GroupWriter writer;
    private final Executor background;
    private final Deque<Request> queue = new ArrayDeque<>();
    private long queuedBytes;
    private int answering;
    private boolean isCommitting;
    private boolean isClosed;

    Committer(GroupWriter writer, Executor background) {
        this.writer = writer;
        this.background = background;
    }

    /**
     * Sees to it that the request is answered.
     *
     * @param mayBlock whether the calling thread may be used
     * @throws MillraceException {@code overloaded} or {@code closed}
     */
    void submit(Request request, boolean mayBlock) {
        synchronized (this) {
            if (isClosed) {
                throw EventLog.closed();
            }
            if (isCommitting || !mayBlock) {
                enqueue(request);
                if (!isCommitting) {
                    background.execute(this::drain);
                    isCommitting = true;
                }
                return;
            }
            isCommitting = true;
        }
        // A driver that gave up on seeing the flag would look like an outage to everyone in the queue.
        boolean wasInterrupted = Thread.interrupted();
        commit(List.of(request));
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        if (continues()) {
            background.execute(this::drain);
        }
    }

    /** Refuses further requests, and waits until those taken are answered. */
    synchronized void close() {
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

    private void enqueue(Request request) {
        if (queue.size() >= QUEUE_APPENDS || queuedBytes + request.weight() > QUEUE_BYTES) {
            throw new MillraceException(
                    Code.OVERLOADED,
                    "appends arrive faster than the log can store them, and this one was not written; "
                            + "wait for earlier ones to finish, then try again");
        }
        queue.add(request);
        queuedBytes += request.weight();
    }

    private void drain() {
        do {
            commit(take(GROUP_EVENTS, Limits.APPEND_BYTES));
        } while (continues());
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
    private synchronized List<Request> take(int maxEvents, long maxBytes) {
        List<Request> group = new ArrayList<>();
        int events = 0;
        long bytes = 0;
        for (Request next = queue.peek(); next != null; next = queue.peek()) {
            events += next.events();
            bytes += next.weight();
            if (!group.isEmpty() && (events > maxEvents || bytes > maxBytes)) {
                break;
            }
            group.add(queue.remove());
            queuedBytes -= next.weight();
        }
        return group;
    }

    /** Returns once the answers are on their way. The count may dip below zero until then, while the turn is still held. */
    private void answerInBackground(Runnable answers) {
        background.execute(() -> {
            try {
                answers.run();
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

    private void commit(List<Request> group) {
        try {
            Runnable answers = writer.write(group);
            if (group.size() < MANY_REQUESTS) {
                answers.run();
            } else {
                answerInBackground(answers);
            }
        } catch (RuntimeException | Error failure) {
            // Otherwise each group in the queue would wait out a time-out of its own, one after another.
            boolean isOutage = failure instanceof MillraceException known && known.code() == Code.UNAVAILABLE;
            List<Request> queued = isOutage ? take(Integer.MAX_VALUE, Long.MAX_VALUE) : List.of();
            Stream.concat(group.stream(), queued.stream())
                    .forEach(request -> request.answer().completeExceptionally(failure));
        }
    }
}
