package dev.millrace.server.http.message;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.content.ByteBufferContentSource;

/** A body in memory, in the pieces in which it was written. It never needs one large, growing array. */
public final class ChunkedBuffer extends OutputStream {
    /** The heap's overhead for each piece, which matters when a body arrives byte by byte. */
    public static final int OVERHEAD_BYTES = 64;

    private final List<byte[]> pieces = new ArrayList<>();
    private long size;

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        add(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    public ChunkedBuffer add(byte[] piece) {
        pieces.add(piece);
        size += piece.length;
        return this;
    }

    public ChunkedBuffer add(ChunkedBuffer more) {
        more.pieces.forEach(this::add);
        return this;
    }

    public void clear() {
        pieces.clear();
        size = 0;
    }

    public long size() {
        return size;
    }

    public Content.Source source() {
        return new ByteBufferContentSource(pieces.stream().map(ByteBuffer::wrap).toList());
    }

    public InputStream read() {
        return new SequenceInputStream(Collections.enumeration(
                pieces.stream().map(ByteArrayInputStream::new).toList()));
    }
}
