package dev.millrace.spi.query;

import dev.millrace.failure.MillraceException;
import dev.millrace.query.Field;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An order by one field. For an array, ascending order uses its smallest value, and descending order its largest. As in
 * PostgreSQL, rows with no value come last in ascending order and first in descending order. Ties go by ascending key.
 */
public record SortOrder(Field field, boolean descending) {
    public static final SortOrder BY_KEY = new SortOrder(Schema.KEY, false);

    private static final Pattern DIRECTION = Pattern.compile("\\s(asc|desc)$", Pattern.CASE_INSENSITIVE);

    /**
     * Reads {@code field}, {@code field asc} or {@code field desc}. The name may be in double quotes.
     *
     * @throws MillraceException {@code invalid_query} if there is no such field
     */
    public static SortOrder parse(Schema schema, String text) {
        Matcher direction = DIRECTION.matcher(text.strip());
        boolean directed = schema.find(text).isEmpty() && direction.find();
        String name = (directed ? text.strip().substring(0, direction.start()) : text).strip();
        if (name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")) {
            name = name.substring(1, name.length() - 1).replace("\"\"", "\"");
        }
        if (name.contains(",") && schema.find(name).isEmpty()) {
            throw QueryErrors.invalid("the order names several fields; give one, or use SQL's ORDER BY");
        }
        return new SortOrder(schema.field(name), directed && direction.group(1).equalsIgnoreCase("desc"));
    }

    /** Identifies this order in the checksum of a cursor. Cursors never expire, so the wording must not change. */
    public String id() {
        return field.type() + (descending ? " falling " : " rising ") + field.name();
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
        return descending ? ValueOrder.NULLS_LAST.compare(right, left) : ValueOrder.NULLS_LAST.compare(left, right);
    }
}
