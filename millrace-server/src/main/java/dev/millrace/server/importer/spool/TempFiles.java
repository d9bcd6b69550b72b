package dev.millrace.server.importer.spool;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Temporary files that only their owner can open. Each is unlinked at once, so not even a kill leaves one behind. */
public final class TempFiles {
    public static final int BUFFER_BYTES = 1 << 16;

    private TempFiles() {}

    public static FileChannel open() {
        try {
            return FileChannel.open(
                    Files.createTempFile("millrace-import", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns zeros that lie outside the heap. The space is freed when the buffer is collected. */
    static LongBuffer longs(int count) {
        long bytes = (long) count * Long.BYTES;
        try (FileChannel file = open()) {
            // Written out, because a full disk must fail here and not at some later access to the mapping.
            ByteBuffer zeros = ByteBuffer.allocate(BUFFER_BYTES);
            while (file.position() < bytes) {
                file.write(zeros.clear());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static MillraceException failure(IOException cause) {
        return Code.STORAGE_FULL.failure(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + " (" + cause.getMessage()
                        + "); make room there, or name another directory with JAVA_OPTS=-Djava.io.tmpdir=DIR",
                cause);
    }
}
