package dev.millrace.elasticsearch;

import dev.millrace.document.Document;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.task.Daemons;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Cuts writes into bulks of bounded size, and keeps several in flight while the caller's thread prepares the next. */
final class BulkWriter implements AutoCloseable {
    private static final int ACTIONS = 1_000;
    private static final int BYTES = 2 << 20;
    /** A source holds a document, its terms and its words. */
    private static final int SOURCE_GROWTH = 4;
    /** For each write. */
    private static final int IN_FLIGHT = 4;

    private final Counter retries;
    private final ExecutorService senders = Executors.newCachedThreadPool(Daemons.named("search bulk"));

    BulkWriter(MeterRegistry meters) {
        retries = Counter.builder("millrace.search.bulk.retries")
                .description("Bulk requests that were sent again, whole or in part")
                .register(meters);
    }

    /** Returns once every action is settled. */
    void write(IndexClient target, Iterator<BulkAction> actions) {
        target.server().checkOpen();
        var inFlight = new ArrayDeque<Future<?>>();
        try {
            var batch = new ArrayList<BulkAction>();
            for (long bytes = 0; actions.hasNext(); ) {
                BulkAction action = actions.next();
                if (batch.size() == ACTIONS || (!batch.isEmpty() && bytes + action.size() > BYTES)) {
                    List<BulkAction> full = batch;
                    inFlight.add(senders.submit(() -> deliver(target, full, false)));
                    awaitUntilAtMost(inFlight, IN_FLIGHT - 1);
                    batch = new ArrayList<>();
                    bytes = 0;
                }
                batch.add(action);
                bytes += action.size();
            }
            if (!batch.isEmpty()) {
                deliver(target, batch, false);
            }
            awaitUntilAtMost(inFlight, 0);
        } catch (InterruptedException e) {
            throw target.server().interrupted();
        } catch (RejectedExecutionException e) {
            throw SearchServer.closed();
        } finally {
            inFlight.forEach(bulk -> bulk.cancel(true));
        }
    }

    /** Sends one bulk on the caller's thread. */
    BulkRequest.BulkOutcome deliver(IndexClient target, List<BulkAction> actions, boolean refresh) {
        return BulkRequest.deliver(target, retries, actions, refresh);
    }

    /** Returns whether these documents leave room in a bulk, judging by their sizes alone. */
    static boolean fitOne(List<Document> documents) {
        return documents.size() < ACTIONS
                && documents.stream().mapToLong(Document::size).sum() * SOURCE_GROWTH < BYTES;
    }

    private static void awaitUntilAtMost(Queue<Future<?>> inFlight, int leaving) throws InterruptedException {
        for (; inFlight.size() > leaving; inFlight.remove()) {
            try {
                inFlight.element().get();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof MillraceException known ? known : new CompletionException(e.getCause());
            }
        }
    }

    @Override
    public void close() {
        senders.shutdownNow();
    }
}
