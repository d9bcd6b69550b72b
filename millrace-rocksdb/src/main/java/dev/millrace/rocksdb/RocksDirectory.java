package dev.millrace.rocksdb;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Gives safe access to one RocksDB directory. Native handles are only lent for the length of a call, so closing never
 * frees what another thread is using, and RocksDB's failures are translated to Millrace's.
 *
 * <p>After a failed write, as on a full disk, RocksDB goes on reading but refuses to write. So the next write reopens the
 * directory, once there is room to do so. The write that failed may then turn out to have been stored, whole.
 */
final class RocksDirectory implements AutoCloseable {
    private static final long SPARE_BYTES = 1 << 20;

    /** Work with the open database. Nothing native may outlive it. */
    @FunctionalInterface
    interface RocksWork<T> {
        T run(OpenRocks rocks) throws RocksDBException;
    }

    private final Path directory;
    private final Service service;
    private final String store;
    private final int format;
    private final List<String> families;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private volatile @Nullable OpenRocks open;
    private volatile boolean mustReopen;
    private boolean isClosed;

    private RocksDirectory(Path directory, Service service, String store, int format, List<String> families) {
        this.directory = directory;
        this.service = service;
        this.store = store + " in " + directory;
        this.format = format;
        this.families = families;
    }

    /**
     * Opens a directory, creating it if need be.
     *
     * @param families the column families that are wanted besides the default one, for keys that are written in order
     * @throws MillraceException {@code data_in_use}, {@code newer_format}, {@code storage_full}, or
     *     {@code invalid_configuration} if the directory cannot be made
     */
    static RocksDirectory open(Path directory, Service service, int format, String... families) {
        String store = service == Service.LOG ? "the log" : "the document store";
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "data: cannot make the directory for " + store + " (" + e + "); choose one that can be written", e);
        }
        RocksDB.loadLibrary();
        var rocks = new RocksDirectory(directory, service, store, format, List.of(families));
        rocks.reopen();
        return rocks;
    }

    /** Runs work that only reads. Any number of reads and writes may run at once. */
    <T> T read(RocksWork<T> work) {
        return run(work, false);
    }

    /** Runs work that may write. */
    <T> T write(RocksWork<T> work) {
        return run(work, true);
    }

    /** Leaves no byte of what has been deleted or overwritten. Other calls wait only while the directory is opened again. */
    void scrub() {
        read(rocks -> {
            rocks.compact();
            return true;
        });
        // The manifest names the first and last key of every file that there has been since the directory was opened.
        mustReopen = true;
        reopen();
    }

    /** Waits for the calls under way. Later ones fail with {@code closed}. */
    @Override
    public void close() {
        lock.readLock().lock();
        try {
            Optional.ofNullable(open).ifPresent(OpenRocks::cancelCompaction);
        } finally {
            lock.readLock().unlock();
        }
        lock.writeLock().lock();
        try {
            isClosed = true;
            release();
        } finally {
            lock.writeLock().unlock();
        }
    }

    private <T> T run(RocksWork<T> work, boolean isWrite) {
        if ((open == null || (isWrite && mustReopen)) && lock.getReadHoldCount() == 0) {
            reopen();
        }
        lock.readLock().lock();
        try {
            OpenRocks current = open;
            if (current == null) {
                throw isClosed
                        ? Code.CLOSED.failure(store + " has been closed; start Millrace again to use it")
                        : new MillraceException(
                                Code.UNAVAILABLE, service, store + " could not be opened again; check its disk", null);
            }
            return work.run(current);
        } catch (RocksDBException e) {
            if (isWrite) {
                mustReopen = true;
            }
            throw translate(e);
        } finally {
            lock.readLock().unlock();
        }
    }

    private void reopen() {
        lock.writeLock().lock();
        try {
            OpenRocks current = open;
            if (isClosed || (current != null && !mustReopen)) {
                return;
            }
            // Opening writes out what is only in memory. Without room for that, better to keep what can still be read.
            if (current != null && directory.toFile().getUsableSpace() < current.unflushedBytes() + SPARE_BYTES) {
                throw full(null);
            }
            release();
            open = OpenRocks.open(directory, store, format, families);
            mustReopen = false;
        } catch (RocksDBException e) {
            throw translate(e);
        } finally {
            lock.writeLock().unlock();
        }
    }

    private void release() {
        OpenRocks current = open;
        open = null;
        if (current != null) {
            current.close();
        }
    }

    private MillraceException translate(RocksDBException e) {
        Status status = e.getStatus();
        String message = String.valueOf(e.getMessage());
        if (status != null && status.getSubCode() == Status.SubCode.NoSpace) {
            return full(e);
        }
        // RocksDB has no status for this. The first text is for another process, the second for this one.
        if (message.contains("While lock file") || message.contains("lock hold by current process")) {
            return Code.DATA_IN_USE.failure(
                    store + " is in use; stop the other Millrace, or choose another data directory", e);
        }
        return new MillraceException(
                Code.UNAVAILABLE,
                service,
                store + " failed (" + message + "); check the disk and the directory's permissions",
                e);
    }

    private MillraceException full(@Nullable Throwable cause) {
        return new MillraceException(
                Code.STORAGE_FULL,
                service,
                "the disk that holds " + store + " is full; make room, and writing resumes",
                cause);
    }
}
