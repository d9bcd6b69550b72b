package dev.millrace.view;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The type that a reader in another process makes of a view's documents. Applications have no use for it.
 *
 * @param version of the reader's definition; null if it has none, and reads whichever version is live
 * @param properties the kind of value at each path; null for a type that takes any object
 * @param convertsFrom the older versions whose documents the reader converts
 */
public record DocumentType(
        @Nullable Integer version, @Nullable Map<String, String> properties, Set<Integer> convertsFrom) {
    public DocumentType {
        properties = properties == null ? null : Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(properties)));
        convertsFrom = Set.copyOf(convertsFrom);
    }
}
