package dev.millrace.server.cli.log;

import dev.millrace.client.ApiCall;
import java.util.ArrayList;
import java.util.List;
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

    ApiCall of(ApiCall request) {
        ApiCall filtered =
                request.with("stream", stream).with("streams", streams).with("types", types);
        for (String tag : tags) {
            filtered = filtered.with("tag", tag);
        }
        return filtered;
    }

    boolean isGiven() {
        return stream != null || streams != null || types != null || !tags.isEmpty();
    }
}
