package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.limit.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;

/**
 * A file's bytes, handed out no more than a line at a time. A decoder therefore never runs ahead of the parser: bytes
 * that are not UTF-8 fail at their own line, after all earlier records have been read.
 */
final class Lines extends InputStream {
    /** Twice the largest document, which leaves room for white space and escapes. */
    private static final int RECORD_BYTES = 2 * Limits.DOCUMENT_BYTES;

    private static final int BUFFER_BYTES = 1 << 16;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream source;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;
    private byte previous;
    private long line = 1;
    private long recordBytes;

    /** Thrown when a record runs on past any size that could be stored. */
    static final class Overlong extends IOException {
        private static final long serialVersionUID = 1;
    }

    Lines(InputStream source) throws IOException {
        this.source = source;
        limit = source.readNBytes(buffer, 0, BYTE_ORDER_MARK.length);
        position = Arrays.equals(buffer, 0, limit, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length) ? limit : 0;
    }

    /** Returns the first line or so without using it up, or more where more has arrived. */
    String peek() throws IOException {
        if (head().isBlank() || source.available() > 0) {
            limit += Math.max(0, source.read(buffer, limit, buffer.length - limit));
        }
        return head();
    }

    /** Returns as much of the file's start as the buffer holds, without using it up. */
    String sample() throws IOException {
        limit += source.readNBytes(buffer, limit, buffer.length - limit);
        return head();
    }

    BufferedReader text() {
        return new BufferedReader(new InputStreamReader(this, UTF_8.newDecoder()));
    }

    /** Returns the line of the last byte handed out. */
    long line() {
        return line;
    }

    /** Says that all bytes so far have been dealt with. */
    void endRecord() {
        recordBytes = 0;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, source.read(buffer));
        }
        if (position == limit) {
            return -1;
        }
        if (recordBytes > RECORD_BYTES) {
            throw new Overlong();
        }
        if (endsLine(previous, buffer[position])) {
            line++;
        }
        int count = 0;
        do {
            previous = buffer[position++];
            into[offset + count++] = previous;
        } while (count < length && position < limit && !endsLine(previous, buffer[position]));
        recordBytes += count;
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    /** Only the layout is judged by this text; records are read through {@link #text}. */
    private String head() {
        return new String(buffer, position, limit - position, UTF_8);
    }

    private static boolean endsLine(byte last, byte next) {
        return last == '\n' || (last == '\r' && next != '\n');
    }
}
