package dev.millrace.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of problems.
 *
 * @param cursor for the next page; null on the last
 */
public record Problems(List<Problem> problems, @Nullable String cursor) {}
