package dev.millrace.foundationdb;

import com.apple.foundationdb.Transaction;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Removal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/** Deletes and blanks events within one transaction. */
record FdbRemoval(Transaction transaction, FdbKeys layout) {

    /** Does what {@link LogStore#remove} does. */
    boolean run(Position fence, List<Removal> removals) {
        var reads = new FdbReader(transaction.snapshot(), layout);
        transaction.addReadConflictKey(layout.conflict(Removal.FENCE));
        if (!reads.fence().equals(fence)) {
            return false;
        }
        List<Supplier<Boolean>> present = removals.stream()
                .<Supplier<Boolean>>map(each -> each.blank() == null ? () -> true : reads.hasEventAt(each.position()))
                .toList();
        for (int i = 0; i < removals.size(); i++) {
            if (present.get(i).get()) {
                remove(removals.get(i));
            }
        }
        return true;
    }

    private void remove(Removal removal) {
        Position stamp = removal.position();
        transaction.clear(FdbKeys.key(layout.events(), stamp), FdbKeys.key(layout.events(), stamp, (byte) 0xff));
        removal.tags().forEach(tag -> transaction.clear(FdbKeys.key(layout.postings(tag), stamp)));
        List<byte[]> pointers = List.of(
                layout.versions(removal.stream()).pack(removal.version().value()),
                layout.eventId(removal.stream(), removal.id()));
        byte[] blank = removal.blank();
        if (blank == null) {
            pointers.forEach(transaction::clear);
            transaction.clear(FdbKeys.key(layout.commits(), stamp));
            return;
        }
        byte[] value = ByteBuffer.allocate(Long.BYTES + blank.length)
                .putLong(removal.version().value())
                .put(blank)
                .array();
        transaction.set(layout.piece(stamp, 0, 1), value);
        byte[] pointer = FdbKeys.putStamp(ByteBuffer.allocate(FdbKeys.STAMP_BYTES + Integer.BYTES), stamp)
                .putInt(value.length)
                .array();
        pointers.forEach(key -> transaction.set(key, pointer));
    }
}
