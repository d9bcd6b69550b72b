package dev.millrace.server.importer.parse;

import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The records of a file, in order. */
public interface RecordReader {
    /** Returns the next record, or null at the end. */
    @Nullable
    Json next() throws IOException;

    /** Returns the line on which the record last returned, or being read, begins. */
    long line();

    /** Returns whether the names of a record's fields are column headings, whose letter case means nothing. */
    default boolean isTable() {
        return false;
    }

    /** Returns what {@link InputRow#respelled} holds, for the record last returned. */
    default List<String> respelled() {
        return List.of();
    }

    /** Returns what the user should know about how the file was read. */
    default List<String> notes() {
        return List.of();
    }

    /** Suggests {@code --records} if what was taken for a record seems to hold the records. */
    static Optional<String> wrapperHint(JsonObject record) {
        return record.properties().entrySet().stream()
                .filter(property -> property.getValue().toString().startsWith("[{"))
                .findFirst()
                .map(property ->
                        "if the records lie in " + BadRecord.quote(property.getKey()) + ", name that with --records");
    }
}
