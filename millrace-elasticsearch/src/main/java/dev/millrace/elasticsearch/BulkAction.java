package dev.millrace.elasticsearch;

import java.nio.ByteBuffer;
import java.util.Optional;

/** One item of a bulk. */
sealed interface BulkAction permits DocumentWrite, HistoryWrite {
    /** Returns what is sent for it. */
    ByteBuffer lines();

    /** Returns what to send instead if the server rejects it. Empty means that only a broken index rejects it. */
    Optional<BulkAction> standIn(String reason);

    default int size() {
        return lines().capacity();
    }
}
