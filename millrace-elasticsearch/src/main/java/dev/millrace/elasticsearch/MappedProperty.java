package dev.millrace.elasticsearch;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.json.Times;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A property of the documents that the server maps for outside clients: a declared field, or an object on the way to one.
 * The server refuses a whole document for one property that it cannot take, so {@link #show} leaves those out.
 */
final class MappedProperty {
    /** The names that Elasticsearch, OpenSearch and their usual plug-ins keep for themselves. */
    private static final Set<String> RESERVED = Set.of(
            SourceFormat.OWN,
            "_id",
            "_index",
            "_source",
            "_routing",
            "_version",
            "_seq_no",
            "_primary_term",
            "_type",
            "_field_names",
            "_ignored",
            "_ignored_source",
            "_nested_path",
            "_doc_count",
            "_data_stream_timestamp",
            "_tier",
            "_tsid",
            "_ts_routing_hash",
            "_index_mode",
            "_inference_fields",
            "_feature",
            "_size");

    // The limits of the servers' JSON parsers, and of their mappings.
    private static final int NUMBER_CHARS = 1_000;
    private static final int NAME_CHARS = 10_000;
    private static final int PATH_STEPS = 19;

    /** A pattern has no other way to say "up to nine digits". */
    private static final String FRACTION = IntStream.iterate(9, digits -> digits > 0, digits -> digits - 1)
            .mapToObj(digits -> "[." + "S".repeat(digits) + "]")
            .collect(Collectors.joining());

    /** The last two are RFC 3339 with a space for its T, and a {@code ZonedDateTime}. */
    private static final String DATE_FORMATS = "strict_date_optional_time||epoch_millis||uuuu-MM-dd HH:mm:ss" + FRACTION
            + "XXX||uuuu-MM-dd'T'HH:mm:ss" + FRACTION + "XXX'['VV']'";

    private static final Pattern NUMBER = Pattern.compile("-?[\\d.]+");

    private static final MappedProperty UNMAPPED = new MappedProperty();

    private final Map<String, MappedProperty> children = new LinkedHashMap<>();
    private Field.@Nullable Type type;

    /** The server takes terms from such a field, and would spell half of a surrogate pair in its own way. */
    private boolean mendsStrings;

    private MappedProperty() {}

    /** Returns the document itself. Of the fields {@code a} and {@code a.b}, the server can map only the second. */
    static MappedProperty root(IndexDefinition definition) {
        var root = new MappedProperty();
        for (Field field : definition.schema().fields()) {
            List<String> path = path(field.name());
            if (isUsable(path) && !RESERVED.contains(path.get(0))) {
                MappedProperty property = root;
                for (String step : path) {
                    property = property.children.computeIfAbsent(step, any -> new MappedProperty());
                }
                property.type = field.type();
                property.mendsStrings = definition.layoutVersion() > 1 && Scalars.classOf(field.type()) == String.class;
            }
        }
        return root;
    }

    ObjectNode mapping() {
        ObjectNode mapping = JsonCodec.object();
        if (type == null || !children.isEmpty()) {
            ObjectNode properties = mapping.putObject("properties");
            children.forEach((name, property) -> properties.set(name, property.mapping()));
            return mapping;
        }
        return switch (type) {
            case KEYWORD -> mapping.put("type", "keyword").put("ignore_above", IndexLayout.TERM_LENGTH);
            case TEXT -> mapping.put("type", "text");
            case BOOLEAN -> mapping.put("type", "boolean");
            case NUMBER -> mapping.put("type", "double").put("ignore_malformed", true);
            case DATE -> mapping.put("type", "date").put("format", DATE_FORMATS).put("ignore_malformed", true);
        };
    }

    /** Returns a document without the properties and elements that the server would refuse it for. */
    byte[] show(Json document) throws IOException {
        if (!document.isObject()) {
            return Json.EMPTY_OBJECT.bytes();
        }
        var shown = new ByteArrayOutputStream(document.size());
        try (JsonParser in = JsonCodec.parser(document.bytes());
                JsonGenerator out = JsonCodec.generator(shown)) {
            in.nextToken();
            copyObject(in, out, true);
        } catch (JsonProcessingException pastTheParsersLimits) {
            return Json.EMPTY_OBJECT.bytes();
        }
        return shown.toByteArray();
    }

    private void copyObject(JsonParser in, JsonGenerator out, boolean top) throws IOException {
        var names = new HashSet<String>();
        out.writeStartObject();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            MappedProperty property = name.length() <= NAME_CHARS && names.add(name) ? find(name, top) : null;
            if (property != null && property.takes(in)) {
                out.writeFieldName(name);
                property.copy(in, out);
            } else {
                in.skipChildren();
            }
        }
        out.writeEndObject();
    }

    private void copy(JsonParser in, JsonGenerator out) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.START_OBJECT) {
            copyObject(in, out, false);
        } else if (token == JsonToken.START_ARRAY) {
            out.writeStartArray();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                if (takes(in)) {
                    copy(in, out);
                } else {
                    in.skipChildren();
                }
            }
            out.writeEndArray();
        } else if (token.isNumeric()) {
            out.writeNumber(in.getText());
        } else if (mendsStrings && token == JsonToken.VALUE_STRING) {
            out.writeString((String) Scalars.read(Field.Type.TEXT, in.getText()));
        } else {
            out.copyCurrentEvent(in);
        }
    }

    /** Returns what the server would take a name within this object for; null if it would refuse the name. */
    private @Nullable MappedProperty find(String name, boolean top) {
        if (!top && children.isEmpty()) {
            return UNMAPPED;
        }
        List<String> path = path(name);
        if (!isUsable(path) || (top && RESERVED.contains(path.get(0)))) {
            return null;
        }
        MappedProperty property = this;
        for (String step : path) {
            if (property.isField()) {
                return null;
            }
            property = property.children.getOrDefault(step, UNMAPPED);
        }
        return property;
    }

    private boolean takes(JsonParser in) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL) {
            return true;
        }
        if (token == JsonToken.START_OBJECT) {
            return !isField();
        }
        if (!children.isEmpty() || (token.isNumeric() && in.getTextLength() > NUMBER_CHARS)) {
            return false;
        }
        if (type == Field.Type.DATE && NUMBER.matcher(in.getText()).matches()) {
            // The server would take seconds for milliseconds, and show its other clients a day in 1970.
            return Times.parse(in.getText()).isPresent();
        }
        // The mappings have the server ignore a malformed number or date, which OpenSearch cannot do for a boolean.
        return type != Field.Type.BOOLEAN
                || in.getText().equals("true")
                || in.getText().equals("false");
    }

    private boolean isField() {
        return type != null && children.isEmpty();
    }

    private static List<String> path(String name) {
        return name.indexOf('.') < 0 ? List.of(name) : List.of(name.split("\\.", -1));
    }

    private static boolean isUsable(List<String> path) {
        for (String step : path) {
            if (step.isBlank() || step.trim().isEmpty()) {
                return false;
            }
        }
        return path.size() <= PATH_STEPS;
    }
}
