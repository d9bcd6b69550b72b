package dev.millrace.server.cli.erasure;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.erasure.Erasure;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@code erasures --json} or {@code erase --json} printed, or several of those, one after another. */
final class ReceiptFile {

    /** What one receipt lists. */
    record Listed(Map<String, List<Long>> streams, @Nullable Instant recordedUpTo, List<Erasure.Expired> alsoExpired) {

        /** Cuts it into requests of a bounded size. */
        List<Map<String, List<Long>>> inPortions(int mostStreams, int mostVersions) {
            List<Map<String, List<Long>>> portions = new ArrayList<>();
            Map<String, List<Long>> portion = new TreeMap<>();
            int count = 0;
            for (var stream : streams.entrySet()) {
                for (long version : stream.getValue()) {
                    if (portions.isEmpty() || count == mostVersions || portion.size() > mostStreams) {
                        portion = new TreeMap<>();
                        portions.add(portion);
                        count = 0;
                    }
                    portion.computeIfAbsent(stream.getKey(), first -> new ArrayList<>())
                            .add(version);
                    count++;
                }
            }
            return portions;
        }
    }

    private ReceiptFile() {}

    static List<Listed> read(Path file) throws IOException {
        List<JsonNode> values;
        try (InputStream in = Files.newInputStream(file);
                MappingIterator<JsonNode> each =
                        new ObjectMapper().readerFor(JsonNode.class).readValues(in)) {
            values = each.readAll();
        } catch (JsonProcessingException e) {
            throw unusable(file);
        }
        if (values.isEmpty()) {
            throw unusable(file);
        }
        return values.stream()
                .flatMap(value -> value.has("erasures") ? value.get("erasures").valueStream() : Stream.of(value))
                .map(receipt -> listed(file, receipt))
                .toList();
    }

    private static Listed listed(Path file, JsonNode receipt) {
        JsonNode streams = receipt.path("streams");
        if (!streams.isObject()
                || !streams.valueStream()
                        .allMatch(versions ->
                                versions.isArray() && versions.valueStream().allMatch(JsonNode::isIntegralNumber))) {
            throw unusable(file);
        }
        Map<String, List<Long>> versions = new TreeMap<>();
        streams.forEachEntry((stream, listed) ->
                versions.put(stream, listed.valueStream().map(JsonNode::asLong).toList()));
        String time = receipt.path("recordedUpTo").textValue();
        try {
            return new Listed(
                    versions,
                    time == null ? null : Times.parse(time).orElseThrow(() -> unusable(file)),
                    receipt.path("alsoExpired")
                            .valueStream()
                            .map(each -> Json.of(each).as(Erasure.Expired.class))
                            .toList());
        } catch (MillraceException e) {
            throw unusable(file);
        }
    }

    private static MillraceException unusable(Path file) {
        return Code.INVALID_INPUT.failure(file
                + " does not hold whole receipts; give the output of `millrace erasures --json`. Nothing was erased.");
    }
}
