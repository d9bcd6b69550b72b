package dev.millrace.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of an SQL statement.
 *
 * @param rows each cell is null, a value of a {@linkplain Field.Type field's class}, or a list of such values
 * @param problems how many of the view's keys have a problem, and so may be left out
 */
public record Rows(List<String> columns, List<List<@Nullable Object>> rows, long problems) {
    public Rows withProblems(long problems) {
        return new Rows(columns, rows, problems);
    }
}
