package dev.millrace.internal.follower;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a follower's checkpoints are stored. */
final class ProgressFormat implements RecordFormat<Progress> {
    /** The spans are named by their positions. */
    private record StoredProgress(String log, Map<String, StoredSpan> spans, String copy, long writes) {}

    /** The partitions are a set of bits in Base64. */
    private record StoredSpan(String partitions, String eventId) {}

    @Override
    public Object encode(Progress progress) {
        Map<String, StoredSpan> spans = new LinkedHashMap<>();
        for (Progress.Span span : progress.spans()) {
            String partitions =
                    Base64.getEncoder().encodeToString(span.partitions().toBytes());
            spans.put(
                    span.checkpoint().position().toString(),
                    new StoredSpan(partitions, span.checkpoint().eventId()));
        }
        return new StoredProgress(progress.log(), spans, progress.copy(), progress.writes());
    }

    @Override
    public Progress decode(Json json) {
        StoredProgress stored = json.as(StoredProgress.class);
        List<Progress.Span> spans = new ArrayList<>();
        stored.spans.forEach((position, span) -> spans.add(span(span.partitions, position, span.eventId)));
        return new Progress(stored.log, spans, stored.copy, stored.writes);
    }

    @Override
    public Progress migrate(Json json) {
        JsonNode stored = JsonCodec.tree(json);
        List<Progress.Span> spans = new ArrayList<>();
        for (JsonNode span : stored.get("spans")) {
            spans.add(span(
                    span.get("partitions").asText(),
                    span.at("/checkpoint/position").asText(),
                    span.at("/checkpoint/eventId").asText()));
        }
        return new Progress(stored.get("log").asText(), spans);
    }

    private static Progress.Span span(String partitions, String position, String eventId) {
        return new Progress.Span(
                PartitionSet.fromBytes(Base64.getDecoder().decode(partitions)),
                new Checkpoint(Position.parse(position), eventId));
    }
}
