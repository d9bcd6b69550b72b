package dev.millrace.internal.backend;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The directory of the embedded parts, held by one process at a time. */
public final class DataDirectory implements AutoCloseable {
    private static final int FORMAT = 2;

    /** Closing any channel of a file gives up all of the process's locks on it, so none is opened on a held one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private @Nullable FileChannel lock;

    private DataDirectory(Path path) {
        this.path = path;
    }

    /**
     * Takes a directory, creating it if need be.
     *
     * @throws MillraceException {@code data_in_use} or {@code newer_format}, naming the directory
     */
    public static DataDirectory take(Path given) {
        try {
            var directory = new DataDirectory(Files.createDirectories(given).toRealPath());
            if (!HELD.add(directory.path)) {
                throw directory.inUse();
            }
            try {
                directory.lock();
                directory.checkFormat();
                return directory;
            } catch (IOException | RuntimeException e) {
                directory.close();
                throw e;
            }
        } catch (IOException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the data directory " + given.toAbsolutePath().normalize() + " cannot be used (" + e
                            + "); set `data` to a directory that this user can write to",
                    e);
        }
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD.remove(path);
        }
    }

    private void lock() throws IOException {
        lock = FileChannel.open(path.resolve("LOCK"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            throw inUse();
        }
    }

    private void checkFormat() throws IOException {
        Path file = path.resolve("FORMAT");
        try {
            // Empty only if the first start was cut off here, before anything was stored.
            int found = !Files.exists(file) || Files.size(file) == 0
                    ? 0
                    : Integer.parseInt(Files.readString(file).strip());
            Limits.checkFormat("the data directory " + path, found, FORMAT);
            if (found < FORMAT) {
                // Written over the old number, so that a kill leaves one or the other. Each store migrates itself.
                Files.writeString(
                        file,
                        FORMAT + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.SYNC);
            }
        } catch (NumberFormatException e) {
            throw new IOException("its file FORMAT is not Millrace's", e);
        }
    }

    private MillraceException inUse() {
        return Code.DATA_IN_USE.failure("the data directory " + path
                + " is in use by another Millrace; stop that one, or set `data` to another directory");
    }
}
