package dev.millrace.internal.task;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Deletes what is no longer needed. Whatever is created is registered first, and no name is used twice. So listing what
 * exists, and only then asking what is needed, never deletes something new.
 */
public final class Sweep {
    private Sweep() {}

    /** Returns whether there was anything to delete. */
    public static boolean run(
            Collection<String> listed, Supplier<Predicate<String>> isNeeded, Consumer<String> delete) {
        List<String> unneeded = listed.isEmpty()
                ? List.of()
                : listed.stream().filter(isNeeded.get().negate()).sorted().toList();
        Independently.forEach(unneeded, delete);
        return !unneeded.isEmpty();
    }
}
