package dev.millrace.internal.view.verify;

import dev.millrace.cluster.Partitions;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.Blank;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.ViewCopy;
import dev.millrace.internal.view.storage.ViewCopy.Held;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.log.EventCodec;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Revision;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Brings together, key by key, a view's events and what its copies hold. The log and each copy are read once, and only
 * one key is replayed at a time, so neither the time for a key nor the memory grows with the view.
 */
final class KeyReplay implements AutoCloseable {
    private static final int READ_EVENTS = 4_096;
    private static final int READ_BYTES = 4 << 20;
    private static final List<ViewCopy.Form> FORMS = List.of(ViewCopy.Form.values());
    private static final long SORT_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

    /** A key's events come after what the copies hold, whose rank is the number of their scan. */
    private static final int EVENT = Integer.MAX_VALUE;

    private final ReadScope scope = ReadScope.current();
    private final LogReader log;
    private final TableFold fold;
    private final KeySelection keys;
    private final KeySorter sorter = new KeySorter(SORT_BYTES);
    private final List<CopyScan> scans = new ArrayList<>();
    private int scansBegun;
    private Position reached = Position.START;

    /** @param progress how far each partition had got before it was read */
    private record CopyScan(int number, ViewCopy copy, IntFunction<Position> progress) {}

    KeyReplay(TableFold fold, KeySelection keys) {
        this.log = fold.log();
        this.fold = fold;
        this.keys = keys;
    }

    /** Reads on to the log's present head. */
    void catchUp() {
        for (Position head = log.head(); head.isAfter(reached); ) {
            scope.check();
            List<Event> events = log.read(reached.next(), Direction.FORWARD, READ_EVENTS, READ_BYTES);
            for (Event event : events) {
                byte[] encoded = null;
                for (String key : fold.keysOf(event)) {
                    if (keys.mayContain(key)) {
                        encoded = encoded == null ? encode(event) : encoded;
                        sorter.add(key, EVENT, encoded);
                    }
                }
            }
            reached = events.isEmpty() ? head : events.get(events.size() - 1).position();
        }
    }

    /** Reads a copy, and returns false if that counts for nothing because it was loading or moving meanwhile. */
    boolean scan(ViewCopy copy) {
        int number = scansBegun++;
        Optional<IntFunction<Position>> progress = copy.scan(keys.partitions(), held -> {
            scope.check();
            if (keys.mayContain(held.key())) {
                sorter.add(held.key(), number, encode(held));
            }
        });
        progress.ifPresent(known -> scans.add(new CopyScan(number, copy, known)));
        return progress.isPresent();
    }

    /** Passes on the finished check of each key that has an event, or that a copy holds. */
    void forEach(Consumer<KeyCheck> receiver) {
        var current = new CurrentKey(receiver);
        sorter.drain(current);
        current.finish();
    }

    @Override
    public void close() {
        sorter.close();
    }

    private static byte[] encode(Event event) {
        // A request lists many streams, and each needs only its position.
        byte[] body = EventCodec.encode(ErasureRequest.isRequest(event) ? Blank.ERASED.applyTo(event) : event);
        return ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + body.length)
                .putLong(event.version().value())
                .putLong(event.position().major())
                .putInt(event.position().minor())
                .put(body)
                .array();
    }

    private static Event event(ByteBuffer in) {
        return EventCodec.decode(new Version(in.getLong()), new Position(in.getLong(), in.getInt()), in);
    }

    private static byte[] encode(Held held) {
        return ByteBuffer.allocate(2 * Long.BYTES + 2)
                .putLong(held.revision().value())
                .put((byte) (held.isServed() ? 1 : 0))
                .put((byte) FORMS.indexOf(held.form()))
                .putLong(held.digest())
                .array();
    }

    private static Held held(String key, ByteBuffer in) {
        return new Held(key, new Revision(in.getLong()), in.get() == 1, FORMS.get(in.get()), in.getLong());
    }

    /** Takes the sorted items of one key after another. */
    private final class CurrentKey implements KeySorter.Receiver {
        private final Consumer<KeyCheck> receiver;
        private final Map<Integer, Held> heldByScan = new HashMap<>();
        private String key = "";
        private @Nullable KeyCheck check;

        CurrentKey(Consumer<KeyCheck> receiver) {
            this.receiver = receiver;
        }

        @Override
        public void accept(String next, int rank, byte[] value) {
            scope.check();
            if (!next.equals(key)) {
                finish();
                key = next;
            }
            if (rank == EVENT) {
                check().take(event(ByteBuffer.wrap(value)));
            } else if (scans.stream().anyMatch(scan -> scan.number == rank)) {
                heldByScan.put(rank, held(key, ByteBuffer.wrap(value)));
            }
        }

        void finish() {
            if (check != null || !heldByScan.isEmpty()) {
                receiver.accept(check());
            }
            check = null;
            heldByScan.clear();
        }

        private KeyCheck check() {
            if (check == null) {
                check = new KeyCheck(fold, key);
                int partition = Partitions.of(key);
                for (CopyScan scan : scans) {
                    check.add(scan.copy, scan.progress.apply(partition), heldByScan.get(scan.number));
                }
            }
            return check;
        }
    }
}
