package dev.millrace.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.json.Json;
import dev.millrace.query.Rows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a statement in a form that keeps each cell's class. Plain JSON would spell a time as it does a string, and
 * a field's values as it does an undeclared array. So a time is {@code {"time": …}}, and undeclared JSON {@code {"json": …}}.
 */
public record TypedRows(List<String> columns, List<List<@Nullable Json>> rows, long problems) {
    private record Cell(@Nullable String time, @Nullable Json json) {}

    /** Returns what the server writes. */
    public static Rows marked(Rows plain) {
        return new Rows(
                plain.columns(), plain.rows().stream().map(TypedRows::marked).toList(), plain.problems());
    }

    public Rows toRows() {
        return new Rows(columns, rows.stream().map(row -> values(row.stream())).toList(), problems);
    }

    private static List<@Nullable Object> marked(List<?> cells) {
        return cells.stream().<@Nullable Object>map(TypedRows::mark).toList();
    }

    private static @Nullable Object mark(@Nullable Object cell) {
        if (cell instanceof Instant time) {
            return Map.of("time", time);
        } else if (cell instanceof Json json) {
            return Map.of("json", json);
        } else if (cell instanceof BigDecimal number) {
            // With its exponent, so that it keeps its scale.
            return Json.trusted(number.toString().getBytes(UTF_8));
        }
        return cell instanceof List<?> values ? marked(values) : cell;
    }

    private static List<@Nullable Object> values(Stream<@Nullable Json> cells) {
        return cells.<@Nullable Object>map(TypedRows::value).toList();
    }

    private static @Nullable Object value(@Nullable Json cell) {
        if (cell == null) {
            return null;
        }
        return switch (cell.bytes()[0]) {
            case '"' -> cell.as(String.class);
            case 't', 'f' -> cell.bytes()[0] == 't';
            case '[' -> values(Stream.of(cell.as(Json[].class)));
            case '{' -> {
                Cell marked = cell.as(Cell.class);
                yield marked.time == null
                        ? Objects.requireNonNullElse(marked.json, Json.NULL)
                        : Instant.parse(marked.time);
            }
            default -> new BigDecimal(cell.toString());
        };
    }
}
