package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;

/** Reads version 1 of the {@code pgoutput} protocol, and tells the watches what has changed. It decodes only the watched columns. */
final class PgOutput {
    /** Hears of the changes to one table. */
    interface Watch {
        List<String> columns();

        /** Returns whether it must hear what the columns held before an update or a deletion. */
        boolean needsOldValues();

        /** Is given the watched columns' values before or after a change, unless one is null. */
        void changed(List<String> values);

        /** Is told of a change that cannot be traced to rows. */
        void lost();
    }

    /** @param places where each of the watch's columns stands in a tuple; -1 if it is not there
     * @param isBlind whether the table's replica identity, as it was at the time, lacks old values that the watch needs */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Bound(Watch watch, int[] places, boolean isBlind) {}

    private static final int NULL = -1;
    private static final int UNCHANGED = -2;

    /** The most columns that a table can have. */
    private static final int MOST_COLUMNS = 1_664;

    private final LongFunction<List<Watch>> watches;
    private final Map<Integer, List<Bound>> tables = new HashMap<>();
    private final int[] before = new int[MOST_COLUMNS];
    private final int[] after = new int[MOST_COLUMNS];
    private final Set<Integer> transactions = new HashSet<>();
    private int transaction;
    private boolean isInTransaction;
    private int changes;

    /** @param watches gives those of a table or partition, by its oid */
    PgOutput(LongFunction<List<Watch>> watches) {
        this.watches = watches;
    }

    boolean isInTransaction() {
        return isInTransaction;
    }

    /** Returns how many changes have been read since {@link #clear}. */
    int changes() {
        return changes;
    }

    /** Returns the transactions that made them. All have committed, even one whose end has yet to be read. */
    Set<Integer> transactions() {
        return transactions;
    }

    void clear() {
        transactions.clear();
        changes = 0;
    }

    void read(ByteBuffer message) {
        switch (message.get()) {
            case 'B' -> {
                transaction = message.getInt(message.position() + 2 * Long.BYTES);
                isInTransaction = true;
            }
            case 'C' -> isInTransaction = false;
            case 'R' -> describe(message);
            case 'I' -> change(message, true);
            case 'U', 'D' -> change(message, false);
            case 'T' -> {
                int count = message.getInt();
                message.get();
                for (int i = 0; i < count; i++) {
                    boundTo(message.getInt()).forEach(bound -> bound.watch.lost());
                }
            }
            default -> {
                // Types and origins change no row.
            }
        }
    }

    private void describe(ByteBuffer message) {
        int oid = message.getInt();
        text(message);
        text(message);
        message.get();
        List<String> names = new ArrayList<>();
        Set<String> identity = new HashSet<>();
        for (int left = message.getShort(); left > 0; left--) {
            boolean isIdentity = message.get() != 0;
            String name = text(message);
            names.add(name);
            if (isIdentity) {
                identity.add(name);
            }
            message.getLong();
        }
        tables.put(
                oid,
                watches.apply(Integer.toUnsignedLong(oid)).stream()
                        .map(watch -> new Bound(
                                watch,
                                watch.columns().stream()
                                        .mapToInt(names::indexOf)
                                        .toArray(),
                                watch.needsOldValues() && !identity.containsAll(watch.columns())))
                        .toList());
    }

    private List<Bound> boundTo(int table) {
        List<Bound> bound = tables.getOrDefault(table, List.of());
        if (!bound.isEmpty()) {
            transactions.add(transaction);
        }
        changes++;
        return bound;
    }

    private void change(ByteBuffer message, boolean isInsert) {
        List<Bound> bound = boundTo(message.getInt());
        boolean hasOld = message.get(message.position()) != 'N';
        if (hasOld) {
            locate(message, before);
        }
        boolean hasNew = message.hasRemaining();
        if (hasNew) {
            locate(message, after);
        }
        for (Bound each : bound) {
            if (each.isBlind && !isInsert) {
                each.watch.lost();
            }
            if (hasOld) {
                tell(each, message, before, false);
            }
            if (hasNew) {
                tell(each, message, after, hasOld);
            }
        }
    }

    /** Notes where the length of each value of a tuple stands. */
    private static void locate(ByteBuffer message, int[] starts) {
        message.get();
        for (int i = 0, count = message.getShort(); i < count; i++) {
            byte kind = message.get();
            starts[i] = kind == 'n' ? NULL : kind == 'u' ? UNCHANGED : message.position();
            if (starts[i] >= 0) {
                int length = message.getInt();
                message.position(message.position() + length);
            }
        }
    }

    /** A large value that has not changed is left out of the new tuple. */
    private void tell(Bound bound, ByteBuffer message, int[] starts, boolean hasOld) {
        var values = new String[bound.places.length];
        for (int i = 0; i < values.length; i++) {
            int place = bound.places[i];
            int start = place < 0
                    ? UNCHANGED
                    : starts[place] == UNCHANGED && hasOld && before[place] >= 0 ? before[place] : starts[place];
            if (start == UNCHANGED) {
                bound.watch.lost();
            }
            if (start < 0) {
                return;
            }
            values[i] = new String(
                    message.array(), message.arrayOffset() + start + Integer.BYTES, message.getInt(start), UTF_8);
        }
        bound.watch.changed(List.of(values));
    }

    private static String text(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), message.arrayOffset() + start, length, UTF_8);
    }
}
