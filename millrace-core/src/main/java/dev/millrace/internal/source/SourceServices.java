package dev.millrace.internal.source;

import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.spi.source.Source;

/**
 * What all of a member's sources share.
 *
 * @param answers is raised whenever a source on this member has caught up for a read
 */
record SourceServices(
        SourceLog log,
        SourceRegistry registry,
        Source.Owner owner,
        Scheduler scheduler,
        SourceMeters meters,
        Signal answers) {
    /** Returns whether other processes can use the log too. */
    boolean isShared() {
        return owner.isShared();
    }
}
