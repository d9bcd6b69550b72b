package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.Millrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Append;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The embedded log beside RocksDB by itself, which writes an event's three keys and checks nothing. */
final class EmbeddedLog {
    private static final int WRITERS = 64;
    private static final int BATCH = Limits.APPEND_EVENTS;
    private static final byte EVENTS = 'e';

    private EmbeddedLog() {}

    static void run(Run run) throws Exception {
        RocksDB.loadLibrary();
        run.compare(
                "append-embedded-64",
                "events/s",
                () -> withLog(
                        run,
                        log -> run.rate(WRITERS, (writer, number) -> log.appendAll(List.of(append(writer, number))))),
                () -> withBare(run, bare -> run.rate(WRITERS, (writer, number) -> bare.append(writer, number, 1))));
        run.compare(
                "append-embedded-batch",
                "events/s",
                () -> withLog(run, log -> BATCH * run.rate(1, (writer, number) -> appendBatch(log, number * BATCH))),
                () -> withBare(
                        run, bare -> BATCH * run.rate(1, (writer, number) -> bare.append(0, number * BATCH, BATCH))));
        if (run.wants("read-embedded")) {
            read(run, run.size(500_000, 1_000_000));
        }
    }

    private static void read(Run run, int events) throws Exception {
        try (Millrace millrace = run.millrace().start();
                var bare = new Bare(run.freshDirectory())) {
            for (int first = 0; first < events; first += BATCH) {
                appendBatch(millrace.log(), first);
                bare.append(0, first, BATCH);
            }
            run.compare(
                    "read-embedded",
                    "events/s",
                    () -> events
                            * run.rate(
                                    1, (reader, number) -> Run.check(readAll(millrace.log()), events, "events read")),
                    () -> events * run.rate(1, (reader, number) -> Run.check(bare.scan(), events, "keys scanned")));
        }
    }

    private static long readAll(Log log) {
        long count = 0;
        Page<Position> page = new Page<>(List.of(), Position.START, false);
        while (!page.end()) {
            page = log.readAll(
                    Filter.ALL, Range.forward(requireNonNull(page.next())).limit(Limits.PAGE_ITEMS));
            count += page.events().size();
        }
        return count;
    }

    private static void appendBatch(Log log, long first) {
        log.appendAll(LongStream.range(first, first + BATCH)
                .mapToObj(number -> append(0, number))
                .toList());
    }

    private static Append append(int writer, long number) {
        return new Append(
                new StreamId(stream(writer, number)),
                Orders.expectedOf(number),
                List.of(NewEvent.of("Paid", Orders.body(number))));
    }

    private static String stream(int writer, long number) {
        return "order-" + writer + "." + Orders.streamOf(number);
    }

    private interface With<T> {
        double measure(T store) throws Exception;
    }

    /** Each trial has a new store, so that neither side's compactions run on into the other's time. */
    private static double withLog(Run run, With<Log> trial) throws Exception {
        try (Millrace millrace = run.millrace().start()) {
            return trial.measure(millrace.log());
        }
    }

    private static double withBare(Run run, With<Bare> trial) throws Exception {
        try (var bare = new Bare(run.freshDirectory())) {
            return trial.measure(bare);
        }
    }

    private static final class Bare implements AutoCloseable {
        private final WriteOptions synced = new WriteOptions().setSync(true);
        private final AtomicLong positions = new AtomicLong();
        private final RocksDB database;

        Bare(Path directory) throws RocksDBException {
            database = RocksDB.open(directory.toString());
        }

        void append(int writer, long first, int count) throws RocksDBException {
            try (var batch = new WriteBatch()) {
                for (long number = first; number < first + count; number++) {
                    byte[] position = ByteBuffer.allocate(9)
                            .put(EVENTS)
                            .putLong(positions.incrementAndGet())
                            .array();
                    byte[] stream = stream(writer, number).getBytes(UTF_8);
                    ThreadLocalRandom random = ThreadLocalRandom.current();
                    batch.put(position, Orders.body(number).bytes());
                    batch.put(
                            key('s', stream, Long.BYTES)
                                    .putLong(Orders.versionOf(number))
                                    .array(),
                            position);
                    batch.put(
                            key('i', stream, 2 * Long.BYTES)
                                    .putLong(random.nextLong())
                                    .putLong(random.nextLong())
                                    .array(),
                            position);
                }
                database.write(synced, batch);
            }
        }

        long scan() {
            long count = 0;
            try (RocksIterator events = database.newIterator()) {
                for (events.seekToFirst(); events.isValid() && events.key()[0] == EVENTS; events.next()) {
                    count += Integer.signum(events.value().length);
                }
            }
            return count;
        }

        @Override
        public void close() {
            database.close();
            synced.close();
        }

        private static ByteBuffer key(char kind, byte[] stream, int more) {
            return ByteBuffer.allocate(1 + stream.length + more)
                    .put((byte) kind)
                    .put(stream);
        }
    }
}
