package dev.millrace.spi.query;

import dev.millrace.query.Field;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One field of a {@link SortOrder}. For an array, ascending order uses its smallest value, and descending order its largest. */
public record SortKey(Field field, boolean descending, boolean nullsFirst) {
    private static final Pattern ENDING =
            Pattern.compile("(?<=\\S)(?:\\s++(asc|desc))?(?:\\s++nulls\\s++(first|last))?$", Pattern.CASE_INSENSITIVE);

    /** As in PostgreSQL, rows with no value come last in ascending order and first in descending order. */
    public SortKey(Field field, boolean descending) {
        this(field, descending, /* nullsFirst= */ descending);
    }

    /** Reads {@code field [asc|desc] [nulls first|last]}. */
    static SortKey parse(Schema schema, String text) {
        Field field = schema.field(nameIn(schema, text));
        Matcher ending = ENDING.matcher(text.strip());
        if (schema.find(text).isPresent() || !ending.find()) {
            return new SortKey(field, false);
        }
        boolean descending = "desc".equalsIgnoreCase(ending.group(1));
        return new SortKey(
                field, descending, ending.group(2) == null ? descending : "first".equalsIgnoreCase(ending.group(2)));
    }

    static String nameIn(Schema schema, String text) {
        if (schema.find(text).isPresent()) {
            return text;
        }
        String name = ENDING.matcher(text.strip()).replaceFirst("");
        return name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name;
    }

    String id() {
        String nulls = nullsFirst == descending ? "" : nullsFirst ? " nulls first" : " nulls last";
        return field.type() + nulls + (descending ? " falling " : " rising ") + field.name();
    }

    /** Returns the one of a field's values by which its row is sorted; null if there are none. */
    public @Nullable Object sortValue(List<Object> values) {
        Object first = null;
        for (Object value : values) {
            if (first == null || compare(value, first) < 0) {
                first = value;
            }
        }
        return first;
    }

    /** Compares two {@linkplain #sortValue sort values}; the one that comes first is the lesser. */
    public int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null) * (nullsFirst ? -1 : 1);
        }
        return descending ? ValueOrder.compare(right, left) : ValueOrder.compare(left, right);
    }
}
