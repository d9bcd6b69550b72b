package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.document.Document;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.search.IndexEntry;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchIndex.Rejection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The format of {@code _source}: first the property {@code _millrace}, with the index entry, and then the document's own
 * properties unchanged. Any that the server would refuse are left out, and {@code _millrace.document} then has the whole JSON.
 *
 * @param derived the slots whose terms the server takes from the document's properties
 */
record SourceFormat(IndexLayout layout, MappedProperty root, Set<String> derived) {
    static final String OWN = "_millrace";
    /** Only a tombstone and the history record have one. */
    static final String STATE = OWN + ".state";

    static final String REJECTED = "rejected";
    /** Only a source over {@link #SMALL_BYTES} has this, by which a page is cut before the server loads it. */
    static final String BYTES = OWN + ".bytes";

    static final int SMALL_BYTES = 8 << 10;

    private static final byte[] START = ("{\"" + OWN + "\":").getBytes(UTF_8);

    static String slot(String name) {
        return OWN + "." + name;
    }

    byte[] of(Document document, long version) {
        return document.state() == Document.State.PRESENT
                ? present(document.key(), document.body(), version)
                : tombstone(document.key(), version, own -> own.put("state", "deleted"));
    }

    static byte[] rejected(Document document, long version, String reason) {
        return tombstone(
                document.key(),
                version,
                own -> own.put("state", REJECTED)
                        .put("position", document.position().toString())
                        .put("reason", reason));
    }

    private static byte[] tombstone(String key, long version, Consumer<ObjectNode> state) {
        ObjectNode source = JsonCodec.object();
        state.accept(source.putObject(OWN).put(IndexLayout.KEY, key).put("version", version));
        return Json.of(source).bytes();
    }

    private byte[] present(String key, Json body, long version) {
        var source = new ByteArrayOutputStream(3 * body.size() + 128);
        try {
            byte[] shown = root.show(body);
            source.writeBytes(START);
            try (JsonGenerator out = JsonCodec.generator(source)) {
                out.writeStartObject();
                out.writeStringField(IndexLayout.KEY, key);
                out.writeNumberField("version", version);
                boolean isShownWhole = Arrays.equals(shown, body.bytes());
                write(layout.entry(body), isShownWhole, out);
                if (!isShownWhole) {
                    out.writeStringField("document", body.toString());
                }
                int bytes = source.size() + out.getOutputBuffered() + shown.length;
                if (bytes > SMALL_BYTES) {
                    out.writeNumberField("bytes", bytes);
                }
                out.writeEndObject();
            }
            if (shown.length > Json.EMPTY_OBJECT.size()) {
                source.write(',');
            }
            source.write(shown, 1, shown.length - 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return source.toByteArray();
    }

    private void write(IndexEntry entry, boolean isShownWhole, JsonGenerator out) throws IOException {
        for (Map.Entry<String, List<String>> slot : entry.terms().entrySet()) {
            List<String> terms = slot.getValue();
            if (isShownWhole
                    && derived.contains(slot.getKey())
                    && !entry.terms().containsKey(IndexLayout.CUT.name())) {
                continue;
            }
            out.writeFieldName(slot.getKey());
            if (terms.size() == 1) {
                out.writeString(terms.get(0));
            } else {
                out.writeArray(terms.toArray(String[]::new), 0, terms.size());
            }
        }
        for (Map.Entry<String, String> slot : entry.words().entrySet()) {
            out.writeStringField(slot.getKey(), slot.getValue());
        }
    }

    /** Returns the document in a source, exactly as it was written. */
    static Json document(Json source) {
        return SplitSource.of(source).document();
    }

    static Rejection rejection(SearchResponse.SearchHit hit) {
        JsonNode own = SplitSource.of(hit.source()).own();
        return new Rejection(
                hit.id(),
                Position.parse(own.path("position").asText()),
                own.path("reason").asText());
    }

    /** Millrace wrote a source if it has the server's version, and equals what its document would be written as. */
    IndexedDocument copy(String key, long version, Json source) {
        SplitSource parts = SplitSource.of(source);
        boolean tombstone = parts.own().has("state");
        boolean genuine = parts.own().path("version").asLong(-1) == version
                && (tombstone
                        ? parts.document().equals(Json.EMPTY_OBJECT)
                        : Arrays.equals(present(key, parts.document(), version), source.bytes()));
        return new IndexedDocument(
                key,
                ExternalVersions.revision(version),
                tombstone ? Json.NULL : parts.document(),
                parts.own().path("state").asText().equals(REJECTED),
                !genuine);
    }

    private record SplitSource(JsonNode own, Json document) {
        static SplitSource of(Json source) {
            byte[] bytes = source.bytes();
            try (JsonParser parser = JsonCodec.parser(bytes)) {
                parser.nextToken();
                if (!OWN.equals(parser.nextFieldName()) || parser.nextToken() != JsonToken.START_OBJECT) {
                    return rewritten(JsonCodec.read(bytes, ObjectNode.class));
                }
                JsonNode own = parser.readValueAsTree();
                parser.nextToken();
                // The byte before the next property, or before the end, becomes the opening brace.
                int start = (int) parser.currentTokenLocation().getByteOffset() - 1;
                byte[] rest = Arrays.copyOfRange(bytes, start, bytes.length);
                rest[0] = '{';
                return new SplitSource(own, whole(own).orElse(Json.trusted(rest)));
            } catch (IOException | NumberFormatException | MillraceException notOfMillracesWriting) {
                return new SplitSource(MissingNode.getInstance(), source);
            }
        }

        /** Reads what another program wrote, with its properties in any order. */
        private static SplitSource rewritten(ObjectNode source) {
            JsonNode own = source.path(OWN);
            return new SplitSource(own, whole(own).orElseGet(() -> Json.of(source.without(OWN))));
        }

        private static Optional<Json> whole(JsonNode own) {
            return Optional.ofNullable(own.path("document").textValue())
                    .map(text -> Json.trusted(text.getBytes(UTF_8)));
        }
    }
}
