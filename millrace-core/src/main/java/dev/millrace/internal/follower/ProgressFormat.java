package dev.millrace.internal.follower;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How a follower's checkpoints are stored. */
final class ProgressFormat implements RecordFormat<Progress> {
    /** The spans are named by their positions. */
    private record StoredProgress(
            String log,
            Map<String, StoredSpan> spans,
            String copy,
            long writes,
            @Nullable Map<String, StoredCounts> counts) {}

    /** All in Base64: three variable-length numbers for each partition, and two sets of bits. */
    private record StoredCounts(String partitions, String known, String exact) {}

    /** The partitions are a set of bits in Base64. */
    private record StoredSpan(String partitions, String eventId) {}

    @Override
    public Object encode(Progress progress) {
        Map<String, StoredSpan> spans = new LinkedHashMap<>();
        for (Progress.Span span : progress.spans()) {

            spans.put(
                    span.checkpoint().position().toString(),
                    new StoredSpan(
                            text(span.partitions().toBytes()), span.checkpoint().eventId()));
        }
        Map<String, StoredCounts> counts = new TreeMap<>();
        progress.counts().forEach((schema, each) -> counts.put(schema, encode(each)));
        return new StoredProgress(progress.log(), spans, progress.copy(), progress.writes(), counts);
    }

    @Override
    public Progress decode(Json json) {
        StoredProgress stored = json.as(StoredProgress.class);
        List<Progress.Span> spans = new ArrayList<>();
        stored.spans.forEach((position, span) -> spans.add(span(span.partitions, position, span.eventId)));
        Map<String, Counts> counts = new TreeMap<>();
        if (stored.counts != null) {
            stored.counts.forEach((schema, each) -> counts.put(schema, decode(each)));
        }
        return new Progress(stored.log, spans, stored.copy, stored.writes, counts);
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
        return new Progress.Span(partitions(partitions), new Checkpoint(Position.parse(position), eventId));
    }

    private static StoredCounts encode(Counts counts) {
        var out = new ValueWriter();
        out.each(
                counts.partitions(),
                census -> out.count(census.documents()).count(census.problems()).count(census.bytes()));
        return new StoredCounts(
                text(out.toBytes()),
                text(counts.known().toBytes()),
                text(counts.exact().toBytes()));
    }

    private static Counts decode(StoredCounts stored) {
        var in = new ValueReader(Base64.getDecoder().decode(stored.partitions));
        return new Counts(
                in.each(() -> new Census(in.count(), in.count(), in.count())),
                partitions(stored.known),
                partitions(stored.exact));
    }

    private static String text(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static PartitionSet partitions(String text) {
        return PartitionSet.fromBytes(Base64.getDecoder().decode(text));
    }
}
