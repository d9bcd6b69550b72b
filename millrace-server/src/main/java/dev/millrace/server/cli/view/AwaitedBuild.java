package dev.millrace.server.cli.view;

import dev.millrace.api.MillraceApi;
import dev.millrace.server.cli.base.Output;
import dev.millrace.view.ViewStatus;
import org.jspecify.annotations.Nullable;

/** The build that a command has started, and for which {@code --wait} waits. */
record AwaitedBuild(ViewStatus started) {
    private static final long POLL_MILLIS = 100;

    /** Returns the status once the build has gone live, is held, or has been cancelled. */
    ViewStatus await(MillraceApi client, Output out, Runnable ifNotLive) throws InterruptedException {
        ViewStatus status = started;
        while (!isLiveIn(status) && isUnderWay(status.building())) {
            ViewStatus shown = status;
            out.progress(() -> StatusPrinter.build(shown));
            Thread.sleep(POLL_MILLIS);
            status = client.control(status.name()).status();
        }
        if (!isLiveIn(status)) {
            if (status.building() == null) {
                out.note("The build of " + status.name() + " was cancelled or replaced.");
            }
            ifNotLive.run();
        }
        return status;
    }

    /** A generation whose index is lost, or has an older layout, is soon replaced by one with another number. */
    boolean isLiveIn(ViewStatus status) {
        ViewStatus.Build awaited = started.building();
        ViewStatus.Previous replaced = status.previous();
        return awaited == null
                || awaited.generation() == status.generation()
                || (awaited.version() == status.version()
                        && replaced != null
                        && replaced.generation() == started.generation());
    }

    private static boolean isUnderWay(ViewStatus.@Nullable Build building) {
        return building != null && !(building.ready() && building.held() != null);
    }
}
