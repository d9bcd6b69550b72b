package dev.millrace.internal.json;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A Java type as JSON sees it. Neither the names of classes nor the order of properties are part of it.
 *
 * @param properties the kind of value at each path: {@code lines} is an {@code array}, {@code lines[]} an {@code object}
 *     and {@code lines[].sku} a {@code string}. The catalog stores these words, so they never change
 */
public record TypeShape(Map<String, String> properties) {
    static final String OBJECT = "object";
    static final String ARRAY = "array";
    static final String MAP = "map";
    static final String ANY = "any";
    static final String CHOICE = "one of several types";
    static final String LIKE = "like ";

    private static final int CHANGES_SHOWN = 8;
    private static final int PATHS_CHARACTERS = 500;

    public TypeShape {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    /** Says how this differs from an earlier shape, for a message. */
    public String changesSince(TypeShape earlier) {
        var paths = new TreeSet<>(properties.keySet());
        paths.addAll(earlier.properties.keySet());
        List<String> changes = new ArrayList<>();
        for (String path : paths) {
            String was = earlier.properties.get(path);
            String is = properties.get(path);
            if (was == null) {
                changes.add(path + " was added");
            } else if (is == null) {
                changes.add(path + " was removed");
            } else if (!was.equals(is)) {
                changes.add(path + " went from " + was + " to " + is);
            }
        }
        return changes.size() <= CHANGES_SHOWN
                ? String.join(", ", changes)
                : String.join(", ", changes.subList(0, CHANGES_SHOWN)) + " and " + (changes.size() - CHANGES_SHOWN)
                        + " more";
    }

    /** Returns whether a value of the type can have something at a path such as {@code a.b}, through any arrays. */
    public boolean mayHave(String path) {
        return properties.entrySet().stream().anyMatch(property -> {
            String known = property.getKey().replace("[]", "");
            return known.equals(path)
                    || (isOpen(property.getValue()) && (known.isEmpty() || path.startsWith(known + ".")));
        });
    }

    /**
     * Refuses a declared field for which the type has no property.
     *
     * @param owner the view or collection, for the message
     */
    public void checkHas(String field, String owner) {
        if (!mayHave(field)) {
            String known = properties.entrySet().stream()
                    .filter(property -> !List.of(OBJECT, ARRAY).contains(property.getValue()))
                    .map(property -> property.getKey().replace("[]", ""))
                    .collect(Collectors.joining(", "));
            throw Code.INVALID_CONFIGURATION.failure(
                    owner + " declares the field " + field + ", and its document type has no such property; add it, or"
                            + " name one of " + Spelling.shorten(known, PATHS_CHARACTERS));
        }
    }

    private static boolean isOpen(String kind) {
        return kind.equals(MAP) || kind.equals(ANY) || kind.equals(CHOICE) || kind.startsWith(LIKE);
    }
}
