package dev.millrace.jq;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.millrace.internal.event.EventCache;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns JSON text into sealed values and back, so that reading what was written gives the very same value. */
final class JqJson {
    static final String TAGS = "tags";

    private JqJson() {}

    /** Returns what a program sees of an event. It omits position and recording time, which a restore changes. */
    static JsonNode read(Event event) {
        return EventCache.get(event, JqJson.class, () -> parse(event));
    }

    private static JsonNode parse(Event event) {
        Map<String, JsonNode> members = new LinkedHashMap<>();
        members.put("stream", LongText.of(event.stream().value()));
        members.put("version", LongNode.valueOf(event.version().value()));
        members.put("id", LongText.of(event.id()));
        members.put("type", LongText.of(event.type()));
        members.put("time", LongText.of(event.time().toString()));
        members.put("data", read(event.data()));
        members.put("metadata", read(event.metadata()));
        if (!event.tags().isEmpty()) {
            members.put(
                    TAGS,
                    JqValues.array(event.tags().stream()
                                    .<JsonNode>map(LongText::of)
                                    .toList())
                            .measured());
        }
        return JqValues.object(members).measured();
    }

    static JsonNode read(Json json) {
        if (json.equals(Json.EMPTY_OBJECT)) {
            return JqValues.object(Map.of()).measured();
        }
        try (JsonParser parser = JsonCodec.parser(json.bytes())) {
            return read(parser, parser.nextToken());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Json write(JsonNode value, int mostDepth) {
        JqValues.checkDepth(JqValues.depth(value), mostDepth);
        var bytes = new ByteArrayBuilder((int) Math.min(JqValues.weight(value), 1 << 16));
        try (JsonGenerator out = JsonCodec.generator(bytes)) {
            write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.trusted(bytes.toByteArray());
    }

    private static JsonNode read(JsonParser parser, JsonToken token) throws IOException {
        return switch (token) {
            case START_OBJECT -> {
                Map<String, JsonNode> members = new LinkedHashMap<>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    members.put(name, read(parser, parser.nextToken()));
                }
                yield JqValues.object(members).measured();
            }
            case START_ARRAY -> {
                List<JsonNode> items = new ArrayList<>();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    items.add(read(parser, next));
                }
                yield JqValues.array(items).measured();
            }
            case VALUE_STRING -> LongText.of(parser.getText());
            case VALUE_NUMBER_INT ->
                parser.getTextLength() <= Numbers.LONG_DIGITS
                        ? LongNode.valueOf(parser.getLongValue())
                        : Numbers.parse(parser.getText());
            case VALUE_NUMBER_FLOAT -> Numbers.parse(parser.getText());
            case VALUE_TRUE -> BooleanNode.TRUE;
            case VALUE_FALSE -> BooleanNode.FALSE;
            default -> NullNode.instance;
        };
    }

    private static void write(JsonNode value, JsonGenerator out) throws IOException {
        switch (value.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                for (Map.Entry<String, JsonNode> member : value.properties()) {
                    out.writeFieldName(member.getKey());
                    write(member.getValue(), out);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode item : value) {
                    write(item, out);
                }
                out.writeEndArray();
            }
            case STRING -> out.writeString(value.textValue());
            case NUMBER -> out.writeNumber(value.asText());
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            default -> out.writeNull();
        }
    }
}
