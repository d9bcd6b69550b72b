package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.limit.Limits;

/** What a sealed container knows of all that it holds. Each figure follows from the value alone, however it was made. */
final class Measure {
    /** A longer name is not read each time that its object is measured. */
    private static final int LONGEST_READ_NAME = 1_024;

    long weight = 2 * JqValues.SCALAR_WEIGHT;

    /** No less than the length of its JSON. */
    long bytes = 2;

    int depth = 1;

    /** How many of its values give it its depth. */
    int deepest;

    Measure copy() {
        var copy = new Measure();
        copy.weight = weight;
        copy.bytes = bytes;
        copy.depth = depth;
        copy.deepest = deepest;
        return copy;
    }

    /** Counts a property's name. One that may not be read back counts as too large, so that it gets an exact check. */
    void addName(String name) {
        weight += JqValues.SCALAR_WEIGHT + name.length();
        if (name.length() > LONGEST_READ_NAME) {
            bytes += Limits.DOCUMENT_BYTES;
            return;
        }
        long spelt = LongText.bytes(name);
        bytes += spelt > name.length() && LongText.hasHalfPair(name) ? Limits.DOCUMENT_BYTES : spelt + "\"\":".length();
    }

    void add(JsonNode value) {
        weight += JqValues.weight(value);
        bytes += JqValues.bytes(value) + 1;
        int reach = 1 + JqValues.depth(value);
        deepest = reach > depth ? 1 : reach == depth ? deepest + 1 : deepest;
        depth = Math.max(depth, reach);
    }

    /** Takes a value out. If that leaves none of the deepest, the container must be measured again. */
    void remove(JsonNode value) {
        weight -= JqValues.weight(value);
        bytes -= JqValues.bytes(value) + 1;
        deepest -= 1 + JqValues.depth(value) == depth ? 1 : 0;
    }
}
