package dev.millrace.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Jackson, set up so that no digit or character is lost: decimals are read exactly, and {@link Json} stays as it is. */
public final class JsonCodec {
    /** The mappers are private, since a mapper can be reconfigured. */
    private static final ObjectMapper MAPPER = builder().build();

    private static final ObjectMapper DEPTH_LIMITED =
            builder(Limits.NESTING_DEPTH).build();

    /** A factory keeps thousands of the property names that it has read, so a longer text is read by a copy of it. */
    private static final int SHORT_TEXT_BYTES = 2_048;

    private JsonCodec() {}

    public static JsonParser parser(byte[] utf8) throws IOException {
        return (utf8.length <= SHORT_TEXT_BYTES ? MAPPER.getFactory() : singleUse()).createParser(utf8);
    }

    public static JsonParser parser(String text) throws IOException {
        return (text.length() <= SHORT_TEXT_BYTES ? MAPPER.getFactory() : singleUse()).createParser(text);
    }

    public static JsonParser parser(InputStream utf8) throws IOException {
        return singleUse().createParser(utf8);
    }

    public static JsonParser parser(Reader text) throws IOException {
        return singleUse().createParser(text);
    }

    public static JsonGenerator generator(OutputStream out) throws IOException {
        return MAPPER.createGenerator(out);
    }

    /** Returns the settings of these mappers, for one of the caller's own. */
    public static JsonMapper.Builder builder() {
        return builder(StreamWriteConstraints.DEFAULT_MAX_DEPTH);
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Reads text that need not be JSON. Of an empty one, it returns the missing node. */
    public static JsonNode readTree(byte[] utf8) throws IOException {
        try (JsonParser parser = parser(utf8)) {
            return Objects.requireNonNullElse(MAPPER.readTree(parser), MAPPER.missingNode());
        }
    }

    public static JsonNode readTree(String text) throws IOException {
        return readTree(text.getBytes(StandardCharsets.UTF_8));
    }

    public static <T> T read(byte[] utf8, Class<T> type) {
        return read(MAPPER, utf8, type);
    }

    private static JsonFactory singleUse() {
        return MAPPER.getFactory().copy().setCodec(MAPPER);
    }

    /** Copies the value at the parser's current token, and leaves the parser on that value's last token. */
    public static Json copy(JsonParser parser) throws IOException {
        var bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
            int depth = 0;
            for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
                if (depth > Limits.NESTING_DEPTH) {
                    throw invalid("the JSON is nested over " + Limits.NESTING_DEPTH + " deep; flatten it", null);
                }
            }
        }
        return readable(bytes.toByteArray());
    }

    public static JsonNode tree(Json json) {
        return read(MAPPER, json.bytes(), JsonNode.class);
    }

    public static Json parse(ParserSource source) {
        try (JsonParser parser = source.open()) {
            if (parser.nextToken() == null) {
                throw invalid("the text is empty; give one JSON value", null);
            }
            Json json = copy(parser);
            if (parser.nextToken() != null) {
                throw invalid(
                        "text follows the JSON value" + at(parser.currentTokenLocation()) + "; give one value", null);
            }
            return json;
        } catch (JsonProcessingException e) {
            throw invalid("the text is not valid JSON" + at(e.getLocation()) + "; fix it there", e);
        } catch (IOException e) {
            throw invalid("the text is not UTF-8; send it as UTF-8", e);
        }
    }

    public static Json write(@Nullable Object value) {
        return write(DEPTH_LIMITED, value);
    }

    public static Json write(ObjectMapper mapper, @Nullable Object value) {
        try {
            return readable(mapper.writeValueAsBytes(value));
        } catch (JsonProcessingException e) {
            throw invalid("the value cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }

    static <T> T read(ObjectMapper mapper, byte[] utf8, Class<T> type) {
        try (JsonParser parser = parser(utf8)) {
            parser.setCodec(mapper);
            return mapper.readValue(parser, type);
        } catch (IOException | NumberFormatException e) {
            String path = e instanceof JsonMappingException mapping
                    ? mapping.getPath().stream()
                            .map(step -> step.getFieldName() == null
                                    ? "[" + step.getIndex() + "]"
                                    : "." + step.getFieldName())
                            .collect(Collectors.joining())
                    : "";
            throw invalid(
                    "the JSON does not fit " + type.getSimpleName() + (path.isEmpty() ? "" : " at " + path) + cure(e),
                    e);
        }
    }

    /** Jackson's own messages quote values, so they stay in the cause. */
    private static String cure(Exception failure) {
        if (failure instanceof RequiredProperties.UnfitException missing) {
            return ": " + missing.getOriginalMessage();
        }
        if (failure.getCause() instanceof MillraceException known) {
            return ": " + known.getMessage();
        }
        if (failure instanceof InvalidDefinitionException unfit && unfit.getType() != null) {
            String name = unfit.getType().getRawClass().getSimpleName();
            return unfit.getType().isAbstract()
                    ? ": nothing says which " + name + " it is; annotate " + name
                            + " with @JsonTypeInfo(use = SIMPLE_NAME), and seal it or list its @JsonSubTypes"
                    : ": Jackson cannot make a " + name + "; make it a record, give it a @JsonCreator, or add a module";
        }
        if (failure instanceof MismatchedInputException unfit
                && unfit.getTargetType() != null
                && unfit.getTargetType().isEnum()) {
            return ": it is not the name of a constant of "
                    + unfit.getTargetType().getSimpleName() + "; after a renaming add @JsonAlias or an upcaster";
        }
        return "; use a type that matches it";
    }

    public static boolean sameValue(Json left, Json right) {
        try {
            return tree(left).equals(JsonCodec::compareScalars, tree(right));
        } catch (MillraceException unreadable) {
            // Such as an exponent beyond BigDecimal's range, where only the same text is known to mean the same.
            return false;
        }
    }

    /** Jackson writes half of a surrogate pair as an escape, but in a property's name it cannot read that back. */
    private static Json readable(byte[] utf8) {
        for (int i = 2; i < utf8.length; i++) {
            if (utf8[i - 2] == '\\' && utf8[i - 1] == 'u' && utf8[i] == 'D') {
                try (JsonParser parser = parser(utf8)) {
                    parser.nextToken();
                    parser.skipChildren();
                    break;
                } catch (IOException e) {
                    throw invalid("a property's name has half of a surrogate pair; give whole characters", e);
                }
            }
        }
        return Json.trusted(utf8);
    }

    private static int compareScalars(JsonNode left, JsonNode right) {
        if (left.isNumber() && right.isNumber()) {
            return left.decimalValue().compareTo(right.decimalValue());
        }
        return left.equals(right) ? 0 : 1;
    }

    private static String at(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    private static MillraceException invalid(String message, @Nullable Throwable cause) {
        return Code.INVALID_INPUT.failure(message, cause);
    }

    static JsonMapper.Builder builder(int writeDepth) {
        JsonFactory factory = new JsonFactoryBuilder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNumberLength(Limits.EVENT_BYTES)
                        .maxNameLength(Limits.EVENT_BYTES)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(writeDepth)
                        .build())
                .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .build();
        return JsonMapper.builder(factory)
                .addModules(new JavaTimeModule(), new Jdk8Module(), new Jackson3Module())
                .addModule(new SimpleModule()
                        .addSerializer(Json.class, new RawSerializer())
                        .addDeserializer(Json.class, new RawDeserializer()))
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS);
    }

    public interface ParserSource {
        JsonParser open() throws IOException;
    }

    private static final class RawSerializer extends JsonSerializer<Json> {
        @Override
        public void serialize(Json value, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeRawValue(value.toString());
        }
    }

    private static final class RawDeserializer extends JsonDeserializer<Json> {
        @Override
        public Json deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return copy(parser);
        }
    }
}
