package dev.millrace.server.importer.dedup;

import dev.millrace.internal.http.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The events of one earlier import in the streams that a file writes to. */
final class EarlierImport {
    /** Null for all imports of format 1 together, which cannot be told apart. */
    private final @Nullable ImportMark mark;

    private String lastPosition = "";
    private Instant recordedAt = Instant.MAX;
    private long seen;
    private long inFile;

    EarlierImport(@Nullable ImportMark mark) {
        this.mark = mark;
    }

    void add(JsonObject event, boolean isInFile) {
        String position = event.text("position");
        if (position.compareTo(lastPosition) > 0) {
            lastPosition = position;
        }
        if (seen++ == 0) {
            recordedAt = Instant.parse(event.text("recordedAt"));
        }
        inFile += isInFile ? 1 : 0;
    }

    @Nullable
    ImportMark mark() {
        return mark;
    }

    String lastPosition() {
        return lastPosition;
    }

    Instant recordedAt() {
        return recordedAt;
    }

    boolean overlapsFile() {
        return inFile > 0;
    }

    /** Returns whether the file has every event that it wrote. */
    boolean isWithinFile() {
        return inFile == seen && (mark == null || inFile >= mark.added());
    }

    /** Names it, for a message. */
    String description() {
        return (mark == null
                        ? "an import"
                        : String.format(
                                Locale.ROOT,
                                "the import of %,d record%s",
                                mark.records(),
                                mark.records() == 1 ? "" : "s"))
                + " at " + recordedAt.truncatedTo(ChronoUnit.SECONDS);
    }
}
