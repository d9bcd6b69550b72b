package dev.millrace.internal.view.verify;

import dev.millrace.failure.Code;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Sorts any number of items by key in bounded memory. What does not fit waits in private temporary files, each a sorted run.
 * They are unlinked at once, so not even a kill leaves events behind. Of one key's items, those of the lower rank come first, and then those that were added first.
 */
final class KeySorter implements AutoCloseable {
    /** The most runs that are merged into one. Each takes a file handle, a buffer and an item's key. */
    private static final int MERGED_RUNS = 64;

    private static final int ITEM_OVERHEAD_BYTES = 100;
    private static final Comparator<RunReader> MERGE_ORDER = Comparator.<RunReader, String>comparing(
                    reader -> reader.key)
            .thenComparingInt(reader -> reader.rank)
            .thenComparingInt(reader -> reader.age);

    private final long memoryBytes;
    private final List<Item> items = new ArrayList<>();

    /** Oldest first. */
    private final List<SortedRun> runs = new ArrayList<>();

    private final List<FileChannel> files = new ArrayList<>();
    private long bytes;

    /** Takes the items in order. */
    interface Receiver {
        void accept(String key, int rank, byte[] value) throws IOException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Item(String key, int rank, byte[] value) {}

    /** @param level how many merges it has been through */
    private record SortedRun(FileChannel file, int level) {}

    private interface Io {
        void run() throws IOException;
    }

    private interface ItemSource {
        void passTo(Receiver receiver) throws IOException;
    }

    KeySorter(long memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    /** @param rank not negative */
    void add(String key, int rank, byte[] value) {
        items.add(new Item(key, rank, value));
        bytes += ITEM_OVERHEAD_BYTES + 2L * key.length() + value.length;
        if (bytes >= memoryBytes) {
            io(this::spill);
        }
    }

    /** Passes on all items, once. */
    void drain(Receiver receiver) {
        io(() -> {
            if (runs.isEmpty()) {
                drainMemory(receiver);
            } else {
                spill();
                merge(runs, receiver);
            }
        });
    }

    @Override
    public void close() {
        files.forEach(file -> io(file::close));
    }

    private void spill() throws IOException {
        runs.add(write(0, this::drainMemory));
        for (int level = 0; runs.size() >= MERGED_RUNS && runs.get(runs.size() - MERGED_RUNS).level == level; level++) {
            List<SortedRun> newest = runs.subList(runs.size() - MERGED_RUNS, runs.size());
            SortedRun merged = write(level + 1, receiver -> merge(newest, receiver));
            for (SortedRun run : newest) {
                run.file.close();
                files.remove(run.file);
            }
            newest.clear();
            runs.add(merged);
        }
    }

    private void drainMemory(Receiver receiver) throws IOException {
        items.sort(Comparator.comparing(Item::key).thenComparingInt(Item::rank));
        for (Item item : items) {
            receiver.accept(item.key, item.rank, item.value);
        }
        items.clear();
        bytes = 0;
    }

    private SortedRun write(int level, ItemSource source) throws IOException {
        FileChannel file = FileChannel.open(
                Files.createTempFile("millrace-verify", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        files.add(file);
        var out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
        source.passTo((key, rank, value) -> {
            out.writeInt(rank);
            out.writeUTF(key);
            out.writeInt(value.length);
            out.write(value);
        });
        out.writeInt(RunReader.END);
        out.flush();
        return new SortedRun(file, level);
    }

    private static void merge(List<SortedRun> runs, Receiver receiver) throws IOException {
        var readers = new ArrayList<RunReader>();
        try {
            var heads = new PriorityQueue<>(MERGE_ORDER);
            for (SortedRun run : runs) {
                var reader = new RunReader(run.file, readers.size());
                readers.add(reader);
                if (reader.advance()) {
                    heads.add(reader);
                }
            }
            for (RunReader first = heads.poll(); first != null; first = heads.poll()) {
                var value = new byte[first.in.readInt()];
                first.in.readFully(value);
                receiver.accept(first.key, first.rank, value);
                if (first.advance()) {
                    heads.add(first);
                }
            }
        } finally {
            for (RunReader reader : readers) {
                reader.in.close();
            }
        }
    }

    private static void io(Io action) {
        try {
            action.run();
        } catch (IOException e) {
            throw Code.STORAGE_FULL.failure(
                    "verify cannot use the temporary directory (" + e.getMessage()
                            + "); give java.io.tmpdir room for the view's events",
                    e);
        }
    }

    /** Stands before a value, which may be large, until that item's turn has come. */
    private static final class RunReader {
        static final int END = -1;

        final DataInputStream in;
        final int age;
        String key = "";
        int rank;

        RunReader(FileChannel file, int age) throws IOException {
            this.in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            this.age = age;
        }

        boolean advance() throws IOException {
            rank = in.readInt();
            key = rank == END ? "" : in.readUTF();
            return rank != END;
        }
    }
}
