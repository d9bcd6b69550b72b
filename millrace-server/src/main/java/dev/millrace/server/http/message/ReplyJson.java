package dev.millrace.server.http.message;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.wire.WireJson;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes the JSON of replies, within the memory for reads. */
final class ReplyJson {

    private ReplyJson() {}

    static ChunkedBuffer write(Object value) {
        var chunks = new ChunkedBuffer();
        try {
            WireJson.write(counted(chunks, ReadScope.current().memory()), value);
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
}
