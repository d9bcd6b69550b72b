package dev.millrace.server.http.route;

import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Gives each view and collection permits of its own, so that slow queries of one do not hold up another's. */
final class QueryPermits {
    private final HttpLimits limits;

    /** Only the names that are being queried, since clients may send any. */
    private final Map<String, SourceQueue> queues = new HashMap<>();

    private final class SourceQueue {
        final ReadPermits permits = ReadPermits.forPages(limits);
        int queries;
    }

    QueryPermits(HttpLimits limits) {
        this.limits = limits;
    }

    BufferedReply take(String source, Supplier<BufferedReply> query) {
        String name = source.toLowerCase(Locale.ROOT);
        SourceQueue queue = enter(name);
        try {
            return queue.permits.take(query);
        } finally {
            leave(name, queue);
        }
    }

    private synchronized SourceQueue enter(String name) {
        SourceQueue queue = queues.computeIfAbsent(name, first -> new SourceQueue());
        if (queue.queries == limits.queriesOfOneSource()) {
            throw HttpErrors.overloaded("queries of this view or collection in flight");
        }
        queue.queries++;
        return queue;
    }

    private synchronized void leave(String name, SourceQueue queue) {
        if (--queue.queries == 0) {
            queues.remove(name);
        }
    }
}
