package dev.millrace.collection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a scan.
 *
 * @param entries may be fewer than were asked for, or none, before the end
 * @param cursor for the next page; null on the last
 */
public record Entries<T>(List<Entry<T>> entries, @Nullable String cursor) {}
