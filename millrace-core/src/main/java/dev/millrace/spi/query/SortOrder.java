package dev.millrace.spi.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.query.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An order by one field or several. Ties go by ascending key.
 *
 * <p>A row's <i>sort value</i> is a value or null if there is one sort key, and otherwise a list with one for each.
 */
public record SortOrder(List<SortKey> keys) {
    public static final SortOrder BY_KEY = new SortOrder(Schema.KEY, false);

    /** The most sort keys that {@link #parse} reads, and that an index is asked to sort by. */
    public static final int MAX_KEYS = 16;

    private static final Pattern ITEM = Pattern.compile("((?:\"[^\"]*+\"?|[^\",])*+)(,|$)");

    /** Leaves out the sort keys that can decide nothing, so that equal orders have one form. */
    public SortOrder {
        var deciding = new ArrayList<SortKey>();
        for (SortKey key : keys) {
            if (key.field().equals(Schema.KEY)) {
                if (key.descending() || deciding.isEmpty()) {
                    deciding.add(new SortKey(Schema.KEY, key.descending()));
                }
                break;
            }
            if (deciding.stream()
                    .noneMatch(other -> other.field().equals(key.field()) && other.descending() == key.descending())) {
                deciding.add(key);
            }
        }
        keys = List.copyOf(deciding);
    }

    public SortOrder(Field field, boolean descending) {
        this(List.of(new SortKey(field, descending)));
    }

    /**
     * Reads a list such as {@code paid desc nulls last, customer}. A name may be in double quotes.
     *
     * @throws MillraceException {@code invalid_query} if there is no such field
     */
    public static SortOrder parse(Schema schema, String text) {
        // A field's name may hold commas.
        if (schema.find(SortKey.nameIn(schema, text)).isPresent()) {
            return new SortOrder(List.of(SortKey.parse(schema, text)));
        }
        var keys = new ArrayList<SortKey>();
        Matcher item = ITEM.matcher(text);
        do {
            if (!item.find() || item.group(1).isBlank()) {
                throw QueryErrors.invalid("the order has a comma with no field beside it; remove that");
            }
            if (keys.size() == MAX_KEYS) {
                throw QueryErrors.invalid("the order has over " + MAX_KEYS + " fields; give fewer");
            }
            keys.add(SortKey.parse(schema, item.group(1)));
        } while (!item.group(2).isEmpty());
        return new SortOrder(keys);
    }

    /** Identifies this order in the checksum of a cursor. Cursors never expire, so the wording must not change. */
    public String id() {
        return keys.stream().map(SortKey::id).collect(Collectors.joining(", "));
    }

    /** Returns the same order by other fields, such as an index's slots. */
    public SortOrder map(UnaryOperator<Field> fields) {
        return new SortOrder(keys.stream()
                .map(key -> new SortKey(fields.apply(key.field()), key.descending(), key.nullsFirst()))
                .toList());
    }

    /** Returns what reads the sort values of a schema's rows. */
    public Function<QueryRow, @Nullable Object> reader(Schema schema) {
        List<Function<QueryRow, @Nullable Object>> readers = keys.stream()
                .map(key -> schema.reader(key.field()).<@Nullable Object>andThen(key::sortValue))
                .toList();
        return readers.size() == 1
                ? readers.get(0)
                : row -> readers.stream().map(reader -> reader.apply(row)).toList();
    }

    /** Returns a sort value's part for each sort key. */
    @SuppressWarnings("unchecked") // Every list is a list of objects.
    public List<@Nullable Object> parts(@Nullable Object sortValue) {
        return keys.size() == 1
                ? Collections.singletonList(sortValue)
                : (List<@Nullable Object>) requireNonNull(sortValue);
    }

    /** Returns the sort value that has these {@link #parts}. */
    public @Nullable Object sortValue(List<?> parts) {
        return keys.size() == 1 ? parts.get(0) : parts;
    }

    /** Compares two sort values; the one that comes first is the lesser. */
    public int compare(@Nullable Object left, @Nullable Object right) {
        if (keys.size() == 1) {
            return keys.get(0).compare(left, right);
        }
        int order = 0;
        for (int i = 0; order == 0 && i < keys.size(); i++) {
            order = keys.get(i).compare(parts(left).get(i), parts(right).get(i));
        }
        return order;
    }
}
