package dev.millrace.server.importer.parse;

import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.spool.TempFiles;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file's bytes, returned no more than a line at a time. The decoder therefore never runs ahead, and bytes that
 * are not UTF-8 fail at their own line.
 */
public final class LineStream extends InputStream {
    /** Twice the largest document, which leaves room for white space and escapes. */
    private static final int RECORD_BYTES = 2 * Limits.DOCUMENT_BYTES;

    private final InputStream source;
    private final byte[] buffer = new byte[TempFiles.BUFFER_BYTES];
    private int position;
    private int limit;
    private byte previous;
    private long line = 1;
    private long recordBytes;

    /** Thrown when a record runs on past any size that could be stored. */
    static final class RecordTooLong extends IOException {
        private static final long serialVersionUID = 1;
    }

    public LineStream(InputStream source) {
        this.source = source;
    }

    /** Returns the line of the last byte returned. */
    public long line() {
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
            throw new RecordTooLong();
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

    private static boolean endsLine(byte last, byte next) {
        return last == '\n' || (last == '\r' && next != '\n');
    }
}
