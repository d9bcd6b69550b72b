package dev.millrace.server.importer.parse;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for reading a file. An option that is null is detected from the file.
 *
 * @param fileName whose extension tells the format where the content does not
 * @param records the dotted path of the array of records in a JSON file
 * @param columns the names of the columns of a CSV file without a header
 * @param numbers the CSV columns that hold numbers
 * @param zone of times that carry no offset
 */
public record FileOptions(
        String fileName,
        @Nullable String records,
        @Nullable Character delimiter,
        List<String> columns,
        List<String> numbers,
        @Nullable Decimal decimal,
        @Nullable Dates dates,
        @Nullable ZoneId zone) {

    /** JSON Lines, as {@code export} writes them. */
    public static final FileOptions EXPORT =
            new FileOptions("export.jsonl", null, null, List.of(), List.of(), null, null, null);

    /** What stands between a number's whole part and its fraction. */
    public enum Decimal {
        POINT,
        COMMA
    }

    /** How to read times that could mean several things. */
    public enum Dates {
        DMY,
        MDY,
        MILLIS,
        SECONDS,
        EXCEL
    }
}
