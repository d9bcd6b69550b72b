package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the rows of an SQL result to an application's records. Each cell is read as it would be from a document. */
public final class RowRecords {
    private RowRecords() {}

    @SuppressWarnings("NullAway") // A column that is read as a plain type may hold nulls.
    public static <R> List<R> read(
            Mapping mapping, List<String> columns, List<List<@Nullable Object>> rows, Class<R> type) {
        if (!type.isRecord()) {
            if (columns.size() != 1) {
                throw Code.INVALID_INPUT.failure("the rows have " + columns.size() + " columns, and "
                        + type.getSimpleName() + " is no record; give a record, or select one column");
            }
            return rows.stream()
                    .map(row -> mapping.read(Json.of(fitted(row.get(0), type)), type))
                    .toList();
        }
        List<RecordComponent> components = List.of(type.getRecordComponents());
        List<String> properties =
                components.stream().map(RowRecords::propertyOf).toList();
        int[] places = components.stream()
                .mapToInt(component -> columnOf(component, columns))
                .toArray();
        return rows.stream()
                .map(row -> {
                    var object = new HashMap<String, @Nullable Object>();
                    for (int i = 0; i < places.length; i++) {
                        object.put(
                                properties.get(i),
                                fitted(row.get(places[i]), components.get(i).getType()));
                    }
                    return mapping.read(Json.of(object), type);
                })
                .toList();
    }

    private static String propertyOf(RecordComponent component) {
        JsonProperty named = component.getAccessor().getAnnotation(JsonProperty.class);
        return named == null || named.value().isEmpty() ? component.getName() : named.value();
    }

    private static int columnOf(RecordComponent component, List<String> columns) {
        String name = propertyOf(component);
        Predicate<String> fits = columns.contains(name)
                ? name::equals
                : column -> letters(column).equals(letters(name));
        int[] found = IntStream.range(0, columns.size())
                .filter(i -> fits.test(columns.get(i)))
                .toArray();
        if (found.length != 1) {
            throw Code.INVALID_INPUT.failure((found.length == 0 ? "no column fits " : "several columns fit ")
                    + component.getDeclaringRecord().getSimpleName() + "." + name + "; name one with AS " + name);
        }
        return found[0];
    }

    private static String letters(String name) {
        return name.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
    }

    /** Undoes what a cell has lost: that its one value was an array's, that a number was whole, and that a time was a date. */
    private static @Nullable Object fitted(@Nullable Object cell, Class<?> type) {
        if (Collection.class.isAssignableFrom(type) || type.isArray()) {
            boolean isArray = cell instanceof List || (cell instanceof Json json && !json.isObject());
            return isArray ? cell : cell == null ? List.of() : List.of(cell);
        }
        if (cell == null && type.isPrimitive()) {
            throw Code.INVALID_INPUT.failure(
                    "a cell is null, which does not fit " + type + "; use a boxed type, or coalesce");
        }
        if (cell instanceof BigDecimal number
                && type != BigDecimal.class
                && number.stripTrailingZeros().scale() <= 0) {
            return number.toBigInteger();
        }
        if (cell instanceof Instant time && type == LocalDate.class && time.equals(time.truncatedTo(ChronoUnit.DAYS))) {
            return LocalDate.ofInstant(time, ZoneOffset.UTC);
        }
        return cell;
    }
}
