package dev.millrace.server.importer;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** What is to be imported. It can be read more than once. */
public final class Input implements Closeable {
    private final FileChannel bytes;
    private final Origin origin;

    /**
     * What tells a file from another with the same records.
     *
     * @param name without the directory; empty for a pipe
     */
    record Origin(String name, Instant modified) {}

    private Input(FileChannel bytes, Origin origin) {
        this.bytes = bytes;
        this.origin = origin;
    }

    public static Input of(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadRecord(file + " is a directory; name a file in it, or use `millrace restore` for a backup");
        }
        if (!Files.isRegularFile(file)) {
            try (InputStream pipe = Files.newInputStream(file)) {
                return of(pipe);
            }
        }
        var origin = new Origin(
                String.valueOf(file.getFileName()),
                Files.getLastModifiedTime(file).toInstant());
        return new Input(FileChannel.open(file), origin);
    }

    /** Copies a pipe to a temporary file, up to its end. */
    public static Input of(InputStream pipe) throws IOException {
        FileChannel copy = Scratch.open();
        try {
            pipe.transferTo(Channels.newOutputStream(copy));
        } catch (IOException e) {
            copy.close();
            throw Scratch.failure(e);
        }
        return new Input(copy, new Origin("", Instant.MAX));
    }

    Origin origin() {
        return origin;
    }

    /** Returns the bytes from their start. The stream is closed with this input. */
    InputStream fromStart() throws IOException {
        return Channels.newInputStream(bytes.position(0));
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
