package dev.millrace.server.importer;

import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Carries items from the thread that reads to the one that sends. It holds one batch: while a request is in flight the
 * next fills up.
 */
final class BatchQueue {
    /** Half of an append's limit, so that what a server adds to the count never matters. */
    private static final int BATCH_BYTES = Limits.APPEND_BYTES / 2;

    private final Set<String> identities = new HashSet<>();
    private List<ImportItem> batch = new ArrayList<>();
    private long bytes;
    private boolean finished;
    private boolean full;
    private boolean abandoned;

    /**
     * Waits until the item fits into the next batch.
     *
     * @throws CancellationException if the sender has stopped
     */
    synchronized void put(ImportItem item) {
        String identity = item.identity();
        if (!batch.isEmpty()
                && (batch.size() == Limits.APPEND_EVENTS
                        || bytes + item.size() > BATCH_BYTES
                        || identities.contains(identity))) {
            full = true;
            notifyAll();
            awaitWhile(() -> full && !abandoned);
        }
        if (abandoned) {
            throw new CancellationException();
        }
        batch.add(item);
        identities.add(identity);
        bytes += item.size();
    }

    /** Says that no more batches will be taken, and waits until the other thread has stopped reading. */
    synchronized void abandon() {
        abandoned = true;
        notifyAll();
        awaitWhile(() -> !finished);
    }

    /** Says that no more items will come. */
    synchronized void finish() {
        finished = true;
        notifyAll();
    }

    /** Waits for a batch, which is empty only at the end. */
    synchronized List<ImportItem> take() throws InterruptedException {
        while (!full && !finished) {
            wait();
        }
        List<ImportItem> taken = batch;
        batch = new ArrayList<>();
        identities.clear();
        bytes = 0;
        full = false;
        notifyAll();
        return taken;
    }

    private synchronized void awaitWhile(BooleanSupplier condition) {
        try {
            while (condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            abandoned = true;
        }
    }
}
