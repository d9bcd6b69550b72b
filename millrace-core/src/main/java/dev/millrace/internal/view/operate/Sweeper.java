package dev.millrace.internal.view.operate;

import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.storage.ViewStorage;
import java.time.Duration;

/**
 * Deletes the tables, maps and checkpoints that no generation refers to. It runs on for good, because a member that was
 * frozen may write to a dropped generation at any later time.
 */
public final class Sweeper implements Task {
    private static final Backoff RESTS = Backoff.ofMillis(1_000, 30_000);

    private final ViewStorage storage;
    private final ViewCatalog catalog;
    private int cleanPasses;

    public Sweeper(ViewStorage storage, ViewCatalog catalog) {
        this.storage = storage;
        this.catalog = catalog;
    }

    @Override
    public Duration step() {
        cleanPasses = storage.sweep(catalog) ? 0 : cleanPasses + 1;
        return RESTS.after(cleanPasses);
    }
}
