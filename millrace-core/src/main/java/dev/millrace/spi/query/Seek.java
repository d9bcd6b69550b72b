package dev.millrace.spi.query;

import org.jspecify.annotations.Nullable;

/**
 * The order in which a plan's result takes its rows, with ties by ascending key. A source that can give rows in that order
 * begins after the place named here, and stops once {@link Tally#add} says that it may.
 *
 * @param afterValue the {@linkplain SortOrder sort value} of the row before the first; null if there is no such row
 * @param afterKey that row's key; null to begin with the first row
 * @param rows the most rows that the result holds
 */
public record Seek(
        SortOrder order,
        @Nullable Object afterValue,
        @Nullable String afterKey,
        int rows) {}
