package dev.millrace.server.importer.parse;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes CSV cells as JSON: as strings, but for the columns that are said to hold numbers or the time. */
public record CellWriter(
        List<String> numberColumns,
        NumberFormats numbers,
        @Nullable String timeColumn,
        TimeFormats times) {
    /** Returns whether the value is spelled as the cell is. */
    public boolean write(JsonGenerator out, String column, String cell) throws IOException {
        out.writeFieldName(column);
        if (!numberColumns.contains(column)) {
            String text = column.equals(timeColumn) && !cell.isEmpty() ? times.standard(cell) : cell;
            out.writeString(text);
            return text.equals(cell);
        }
        if (cell.isBlank()) {
            out.writeNull();
            return true;
        }
        String number = numbers.read(column, cell.strip());
        out.writeNumber(number);
        return number.equals(cell);
    }
}
