package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which of a class's properties one JSON object has had, and which others. */
final class PropertyTally {
    private static final int UNKNOWN = -1;

    private final Index index;
    private final boolean[] seen;
    private List<String> unknown = List.of();
    private int current = UNKNOWN;

    /** The properties that a class reads, numbered. */
    static final class Index {
        private final BeanDeserializerBase reader;
        private final List<SettableBeanProperty> properties = new ArrayList<>();
        private final Map<String, Integer> numbers = new HashMap<>();

        Index(BeanDeserializerBase reader) {
            this.reader = reader;
            reader.properties().forEachRemaining(property -> {
                numbers.put(property.getName(), properties.size());
                properties.add(property);
            });
        }

        private int numberOf(String name) {
            Integer number = numbers.get(name);
            if (number != null) {
                return number;
            }
            SettableBeanProperty aliased = reader.findProperty(name);
            return aliased == null ? UNKNOWN : numbers.getOrDefault(aliased.getName(), UNKNOWN);
        }
    }

    PropertyTally(Index index) {
        this.index = index;
        this.seen = new boolean[index.properties.size()];
    }

    void name(String name) {
        current = index.numberOf(name);
        if (current != UNKNOWN) {
            seen[current] = true;
            return;
        }
        if (unknown.isEmpty()) {
            unknown = new ArrayList<>();
        }
        unknown.add(name);
    }

    /** Returns whether the last name was that of a primitive. */
    boolean wantsPrimitive() {
        return current != UNKNOWN && index.properties.get(current).getType().isPrimitive();
    }

    /** Counts the last name as missing after all. */
    void noValue() {
        seen[current] = false;
    }

    boolean isComplete() {
        for (boolean each : seen) {
            if (!each) {
                return false;
            }
        }
        return true;
    }

    List<SettableBeanProperty> missing() {
        return IntStream.range(0, seen.length)
                .filter(number -> !seen[number])
                .mapToObj(index.properties::get)
                .toList();
    }

    List<String> unknown() {
        return unknown;
    }
}
