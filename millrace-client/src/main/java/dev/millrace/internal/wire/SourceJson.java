package dev.millrace.internal.wire;

import dev.millrace.source.SourceStatus;
import org.jspecify.annotations.Nullable;

/** The JSON form of a source's status. */
public record SourceJson(
        String name,
        SourceStatus.State state,
        long rows,
        long problems,
        @Nullable Double lagSeconds,
        @Nullable String error) {
    public static SourceJson of(SourceStatus status) {
        return new SourceJson(
                status.name(),
                status.state(),
                status.rows(),
                status.problems(),
                WireJson.seconds(status.lag()),
                status.error());
    }

    public SourceStatus toStatus() {
        return new SourceStatus(name, state, rows, problems, WireJson.duration(lagSeconds), error);
    }
}
