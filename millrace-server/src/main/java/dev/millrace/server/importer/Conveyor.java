package dev.millrace.server.importer;

import dev.millrace.limit.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Carries items from the thread that reads to the one that sends. It holds one batch: while a request is in flight the
 * next fills up, and a slow source's records go out as they come.
 */
final class Conveyor {
    /** Half of an append's limit, so that what a server adds to the count never matters. */
    private static final int BATCH_BYTES = Limits.APPEND_BYTES / 2;

    private final Set<String> identities = new HashSet<>();
    private List<Item> batch = new ArrayList<>();
    private long bytes;
    private boolean finished;

    /** Waits until the item fits into the next batch. */
    synchronized void put(Item item) throws InterruptedException {
        String identity = item.identity();
        while (!batch.isEmpty()
                && (batch.size() == Limits.APPEND_EVENTS
                        || bytes + item.json().size() > BATCH_BYTES
                        || identities.contains(identity))) {
            wait();
        }
        batch.add(item);
        identities.add(identity);
        bytes += item.json().size();
        if (batch.size() == 1) {
            notifyAll();
        }
    }

    /** Says that no more items will come. */
    synchronized void finish() {
        finished = true;
        notifyAll();
    }

    /** Waits for a batch, which is empty only at the end. */
    synchronized List<Item> take() throws InterruptedException {
        while (batch.isEmpty() && !finished) {
            wait();
        }
        List<Item> taken = batch;
        batch = new ArrayList<>();
        identities.clear();
        bytes = 0;
        notifyAll();
        return taken;
    }
}
