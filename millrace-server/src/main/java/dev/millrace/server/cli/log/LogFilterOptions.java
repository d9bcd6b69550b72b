package dev.millrace.server.cli.log;

import dev.millrace.internal.limit.Names;
import dev.millrace.log.Filter;
import dev.millrace.log.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose among the log's events. */
final class LogFilterOptions {
    @Option(names = "--stream", paramLabel = "ID", description = "Only the stream with exactly this id.")
    private @Nullable String stream;

    @Option(names = "--streams", paramLabel = "PREFIX", description = "Only streams whose id begins so.")
    private @Nullable String streams;

    @Option(names = "--types", paramLabel = "TYPES", description = "Only these types, separated by commas.")
    private @Nullable String types;

    @Option(
            names = "--tag",
            paramLabel = "TAG",
            converter = TagConverter.class,
            description = "Only events with this tag. Repeat it for several, all of which they must have.")
    private List<String> tags = new ArrayList<>();

    Filter toFilter() {
        Set<String> named = types == null || types.isEmpty() ? Set.of() : Set.copyOf(List.of(types.split(",", -1)));
        named.forEach(type -> Names.checkId("type in --types", type));
        var filter = new Filter(
                Objects.requireNonNullElse(streams, ""), named, stream == null ? null : new StreamId(stream));
        return tags.isEmpty() ? filter : filter.withTags(tags);
    }

    boolean isGiven() {
        return stream != null || streams != null || types != null || !tags.isEmpty();
    }
}
