package dev.millrace.internal.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.failure.Code;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Writes and reads the JSON of requests and replies. A record's components are properties, and enums are in lower case. */
public final class WireJson {
    private static final int PLAIN_DIGITS = 100;
    private static final ObjectMapper MAPPER = JsonCodec.builder()
            .addModule(new SimpleModule().addSerializer(BigDecimal.class, new DecimalWriter()))
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();

    private WireJson() {}

    public static Json write(@Nullable Object value) {
        return value instanceof Json json ? json : JsonCodec.write(MAPPER, value);
    }

    public static void write(OutputStream out, Object value) throws IOException {
        MAPPER.writeValue(out, value);
    }

    /** Reads a reply as a type, which for a generic one has these arguments. */
    public static <T> T read(byte[] reply, Class<? super T> type, Class<?>... arguments) {
        try (JsonParser parser = JsonCodec.parser(reply)) {
            return MAPPER.readValue(
                    parser,
                    arguments.length == 0
                            ? MAPPER.constructType(type)
                            : MAPPER.getTypeFactory().constructParametricType(type, arguments));
        } catch (IOException e) {
            throw Code.UNAVAILABLE.failure(
                    "the server's answer is not what this client expects; check the URL, and give both the same release",
                    e);
        }
    }

    static @Nullable Double seconds(@Nullable Duration duration) {
        return duration == null ? null : duration.toMillis() / 1000.0;
    }

    static @Nullable Duration duration(@Nullable Double seconds) {
        return seconds == null ? null : Duration.ofMillis(Math.round(seconds * 1000));
    }

    /** Writes 100 and not 1E+2, which clients would read as a float. Only a huge exponent stays one. */
    private static final class DecimalWriter extends JsonSerializer<BigDecimal> {
        @Override
        public void serialize(BigDecimal number, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeNumber(
                    Math.abs((long) number.scale()) <= PLAIN_DIGITS ? number.toPlainString() : number.toString());
        }
    }
}
