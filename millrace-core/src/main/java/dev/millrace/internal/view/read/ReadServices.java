package dev.millrace.internal.view.read;

import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.source.ViewSources;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.ViewStorage;
import java.util.function.BooleanSupplier;

/** What the reads of all of a member's views share. The suppliers say, without a call, whether a store was last seen to work. */
public record ReadServices(
        ViewStorage storage,
        CopyChecks checks,
        Signal progress,
        TableScans scans,
        Scheduler scheduler,
        BooleanSupplier storeIsUp,
        BooleanSupplier searchIsUp,
        ViewSources sources) {

    RedactedLog log() {
        return storage.stores().log();
    }
}
