package dev.millrace.server.importer.parse;

import dev.millrace.server.importer.spool.TempFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** What is to be imported. It can be read more than once. */
public final class ImportFile implements Closeable {
    private final FileChannel bytes;
    private final FileIdentity origin;

    /**
     * What tells a file from another with the same records.
     *
     * @param name without the directory; empty for a pipe
     */
    public record FileIdentity(String name, Instant modified) {}

    private ImportFile(FileChannel bytes, FileIdentity origin) {
        this.bytes = bytes;
        this.origin = origin;
    }

    public static ImportFile of(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadRecord(file + " is a directory; name a file in it, or use `millrace restore` for a backup");
        }
        if (!Files.isRegularFile(file)) {
            try (InputStream pipe = Files.newInputStream(file)) {
                return of(pipe);
            }
        }
        var origin = new FileIdentity(
                String.valueOf(file.getFileName()),
                Files.getLastModifiedTime(file).toInstant());
        return new ImportFile(FileChannel.open(file), origin);
    }

    /** Copies a pipe to a temporary file, up to its end. */
    public static ImportFile of(InputStream pipe) throws IOException {
        FileChannel copy = TempFiles.open();
        try {
            pipe.transferTo(Channels.newOutputStream(copy));
        } catch (IOException e) {
            copy.close();
            throw TempFiles.failure(e);
        }
        return new ImportFile(copy, new FileIdentity("", Instant.MAX));
    }

    public FileIdentity origin() {
        return origin;
    }

    /** Returns the bytes from their start. The stream is closed with this input. */
    public InputStream fromStart() throws IOException {
        return Channels.newInputStream(bytes.position(0));
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
