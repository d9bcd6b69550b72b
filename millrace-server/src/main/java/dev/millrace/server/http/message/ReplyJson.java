package dev.millrace.server.http.message;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.json.JsonCodec;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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
            WRITER.writeValue(counted(chunks, ReadScope.current().memory()), value);
        } catch (IOException e) {
            if (e.getCause() instanceof MillraceException refusal) {
                throw refusal;
            }
            throw new UncheckedIOException(e);
        }
        return chunks;
    }

    private static OutputStream counted(ChunkedBuffer chunks, ReadMemory memory) {
        return new FilterOutputStream(chunks) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                memory.add(length);
                chunks.write(bytes, offset, length);
            }
        };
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
