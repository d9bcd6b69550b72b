package dev.millrace.query;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.RowRecords;
import dev.millrace.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of an SQL statement.
 *
 * @param rows each cell is null, a value of a {@linkplain Field.Type field's class}, a list of such values, or the {@link Json} of an undeclared object or array
 * @param problems how many of the view's keys have a problem, and so may be left out
 */
public record Rows(List<String> columns, List<List<@Nullable Object>> rows, long problems) {
    /**
     * Returns each row as a record. A component takes the column of its name, whatever the case and punctuation: {@code sumPaid}
     * takes {@code sum(paid)}, and {@code key} takes {@code __key}. Rows of one column can also be read as a type that is no record.
     *
     * @throws MillraceException {@code invalid_input} if a component has no column or several, or a cell does not fit it
     */
    public <R> List<R> as(Class<R> type) {
        return RowRecords.read(Mapping.DEFAULT, columns, rows, type);
    }

    public Rows withProblems(long problems) {
        return new Rows(columns, rows, problems);
    }
}
