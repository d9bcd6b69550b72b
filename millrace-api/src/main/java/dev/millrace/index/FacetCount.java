package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * How many of a search's hits, on all pages together, have a value, or one in a range.
 *
 * @param value a {@code String} or a {@code Boolean}; null for a range
 * @param from where a range begins, as a {@code BigDecimal} or an {@code Instant}; null if it is open there
 * @param to the first value beyond a range; null if it is open there
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FacetCount(
        @Nullable Object value,
        @Nullable Object from,
        @Nullable Object to,
        long count) {
    public static FacetCount of(Object value, long count) {
        return new FacetCount(value, null, null, count);
    }
}
