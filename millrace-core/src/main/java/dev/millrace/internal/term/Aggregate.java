package dev.millrace.internal.term;

import java.util.Optional;
import java.util.stream.Stream;

/** The aggregate functions. Each takes every value of its argument that belongs to the group. */
public enum Aggregate {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX;

    public static Optional<Aggregate> named(String upperCase) {
        return Stream.of(values()).filter(each -> each.name().equals(upperCase)).findFirst();
    }

    public boolean needsNumbers() {
        return this == SUM || this == AVG;
    }
}
