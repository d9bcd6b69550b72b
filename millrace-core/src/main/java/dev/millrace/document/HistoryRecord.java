package dev.millrace.document;

import dev.millrace.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One small record that a copy of a view keeps inside itself. When the copy is put back to an earlier state the record
 * goes back with it, which a checkpoint in the catalog does not. Back ends do not look into its value.
 */
public interface HistoryRecord {
    /**
     * The record as it was read.
     *
     * @param tag names the write that made it. It never comes back, even after the copy has been put back
     */
    record Seen(String tag, Json value) {}

    /** Returns the record, if there is one. It reflects every write that has returned, in any process. */
    Optional<Seen> history();

    /**
     * Replaces the record, durably, if it is still as it was seen.
     *
     * @param seenTag null if there must be no record yet
     * @return the new tag, or nothing if the record was not as seen
     */
    Optional<String> writeHistory(@Nullable String seenTag, Json value);
}
