package dev.millrace.elasticsearch;

import java.nio.ByteBuffer;
import java.util.Optional;

/** One item of a bulk. */
sealed interface Action permits DocumentWrite, HistoryWrite {
    /** Returns what is sent for it. */
    ByteBuffer lines();

    /** Returns what is sent in its place if the server rejects it. Nothing means that a sound index would take it. */
    Optional<Action> standIn(String reason);

    default int size() {
        return lines().capacity();
    }
}
