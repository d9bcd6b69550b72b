package dev.millrace.server.http.message;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** Writes the JSON of replies. A record's components become properties. */
final class ReplyJson {
    private static final int PLAIN_DIGITS = 100;

    private static final ObjectWriter WRITER = JsonCodec.builder()
            .build()
            .registerModule(new SimpleModule().addSerializer(BigDecimal.class, new DecimalWriter()))
            .writer()
            .with(EnumFeature.WRITE_ENUMS_TO_LOWERCASE);

    private ReplyJson() {}

    static ChunkedBuffer write(Object value) {
        var chunks = new ChunkedBuffer();
        try {
            WRITER.writeValue(chunks, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return chunks;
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
