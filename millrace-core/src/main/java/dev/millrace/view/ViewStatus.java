package dev.millrace.view;

import dev.millrace.query.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a view is doing, across the whole cluster.
 *
 * @param version of the live generation's definition
 * @param loaded whether the whole grid is loaded, so that reads are answered
 * @param stalled whether no member holds the live generation's definition, so that it does not follow the log
 * @param throttles the rate per second of each part that has a limit
 * @param previous the generation that a rollback returns to
 * @param pinned the generations that follow the log beside the live one, for members whose documents are of another type
 * @param error what this member's work on the view is waiting for, such as a server that is down
 */
public record ViewStatus(
        String name,
        int version,
        int generation,
        long documents,
        long problems,
        Lag lag,
        Set<Part> paused,
        Map<Part, Double> throttles,
        @Nullable Build building,
        @Nullable Previous previous,
        List<Previous> pinned,
        List<Field> fields,
        boolean searchable,
        boolean loaded,
        boolean stalled,
        @Nullable String error) {

    /**
     * How far the copies are behind the log. Each is null while it cannot be known, as when the log is down.
     *
     * @param grid in events
     * @param search in events; 0 for a view without search
     * @param gridAge how long ago the oldest event that the grid lacks was recorded
     */
    public record Lag(
            @Nullable Long grid,
            @Nullable Long search,
            @Nullable Duration gridAge,
            @Nullable Duration searchAge) {}

    /** Why a generation is being built. */
    public enum Kind {
        REBUILD,
        REINDEX,
        ROLLBACK
    }

    /**
     * A generation on its way to going live.
     *
     * @param progress from 0 to 1
     * @param ready whether it has caught up
     * @param rate events per second, or documents per second in a reindex
     * @param timeLeft null until there is a rate to tell by
     * @param held why it does not go live by itself, if so
     */
    public record Build(
            int generation,
            int version,
            Kind kind,
            double progress,
            long problems,
            boolean ready,
            double rate,
            @Nullable Duration timeLeft,
            @Nullable String held) {}

    /** A generation that is kept, but is not live. */
    public record Previous(int generation, int version) {}
}
