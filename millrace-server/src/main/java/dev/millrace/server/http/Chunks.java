package dev.millrace.server.http;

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

/** A body in memory, in the pieces in which it was written. It never asks the heap for one large, growing array. */
final class Chunks extends OutputStream {
    /** What the heap spends on each piece beside its bytes, which counts when a body arrives byte by byte. */
    static final int OVERHEAD_BYTES = 64;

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

    Chunks add(byte[] piece) {
        pieces.add(piece);
        size += piece.length;
        return this;
    }

    void clear() {
        pieces.clear();
        size = 0;
    }

    long size() {
        return size;
    }

    Content.Source source() {
        return new ByteBufferContentSource(pieces.stream().map(ByteBuffer::wrap).toList());
    }

    InputStream read() {
        return new SequenceInputStream(Collections.enumeration(
                pieces.stream().map(ByteArrayInputStream::new).toList()));
    }
}
