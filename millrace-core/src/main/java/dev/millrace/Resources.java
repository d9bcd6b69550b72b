package dev.millrace;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an instance has opened, to be closed in the opposite order. It is safe for any number of threads. */
final class Resources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private volatile boolean closed;

    <T extends AutoCloseable> T keep(T resource) {
        synchronized (this) {
            if (!closed) {
                open.push(resource);
                return resource;
            }
        }
        closeQuietly(resource);
        throw closedFailure();
    }

    /** Lets go of what has been closed by its user. */
    synchronized void forget(AutoCloseable resource) {
        open.remove(resource);
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() {
        if (closed) {
            throw closedFailure();
        }
    }

    @Override
    public void close() {
        List<AutoCloseable> all;
        synchronized (this) {
            closed = true;
            all = List.copyOf(open);
            open.clear();
        }
        all.forEach(Resources::closeQuietly);
    }

    /** One part's failure to close must not leave the others open. */
    private static void closeQuietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            LOG.warn("{} did not close cleanly: {}", resource.getClass().getSimpleName(), e.toString());
        }
    }

    private static MillraceException closedFailure() {
        return Code.CLOSED.failure("Millrace has been closed");
    }
}
