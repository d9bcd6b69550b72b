package dev.millrace.internal.view.verify;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.LogReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A view's events sorted by partition, so that one pass over the log lets each partition be replayed by itself. What
 * does not fit a small buffer waits in private temporary files.
 */
final class PartitionedEvents implements AutoCloseable {
    private static final int READ_EVENTS = 4_096;
    private static final int READ_BYTES = 4 << 20;
    private static final int BUFFER_BYTES = 32 << 10;

    private static final int RECORD = 1;

    private final LogReader log;
    private final Projection projection;
    private final Map<Integer, ByteArrayOutputStream> buffers = new HashMap<>();
    private final Map<Integer, Path> files = new HashMap<>();
    private Position reached = Position.START;

    private interface Io {
        void run() throws IOException;
    }

    PartitionedEvents(LogReader log, Projection projection) {
        this.log = log;
        this.projection = projection;
    }

    /** Reads on to the log's present head, keeping the events of some partitions. */
    void catchUp(PartitionSet wanted) {
        for (Position head = log.head(); head.isAfter(reached); ) {
            List<Event> events = log.read(reached.next(), Direction.FORWARD, READ_EVENTS, READ_BYTES);
            for (Event event : events) {
                for (String key : projection.keysOf(event)) {
                    if (wanted.contains(Partitions.of(key))) {
                        io(() -> add(key, event));
                    }
                }
            }
            reached = events.isEmpty() ? head : events.get(events.size() - 1).position();
        }
    }

    /** Passes on a partition's events in log order, each with its key. */
    void replay(int partition, BiConsumer<String, Event> receiver) {
        io(() -> {
            if (files.containsKey(partition)) {
                readAll(new BufferedInputStream(Files.newInputStream(files.get(partition))), receiver);
            }
            readAll(new ByteArrayInputStream(bufferOf(partition).toByteArray()), receiver);
        });
    }

    @Override
    public void close() {
        files.values().forEach(file -> io(() -> Files.deleteIfExists(file)));
    }

    private void add(String key, Event event) throws IOException {
        int partition = Partitions.of(key);
        ByteArrayOutputStream buffer = bufferOf(partition);
        var out = new DataOutputStream(buffer);
        byte[] body = EventCodec.encode(event);
        out.writeByte(RECORD);
        out.writeUTF(key);
        out.writeLong(event.version().value());
        out.writeLong(event.position().major());
        out.writeInt(event.position().minor());
        out.writeInt(body.length);
        out.write(body);
        if (buffer.size() >= BUFFER_BYTES) {
            if (!files.containsKey(partition)) {
                files.put(partition, Files.createTempFile("millrace-verify", null));
            }
            Files.write(files.get(partition), buffer.toByteArray(), StandardOpenOption.APPEND);
            buffers.remove(partition);
        }
    }

    private ByteArrayOutputStream bufferOf(int partition) {
        return buffers.computeIfAbsent(partition, first -> new ByteArrayOutputStream());
    }

    private static void readAll(InputStream source, BiConsumer<String, Event> receiver) throws IOException {
        try (var in = new DataInputStream(source)) {
            while (in.read() == RECORD) {
                String key = in.readUTF();
                var version = new Version(in.readLong());
                var position = new Position(in.readLong(), in.readInt());
                receiver.accept(
                        key, EventCodec.decode(version, position, ByteBuffer.wrap(in.readNBytes(in.readInt()))));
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
}
