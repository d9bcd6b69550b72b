package dev.millrace.internal.task;

import dev.millrace.failure.MillraceException;
import java.util.Collection;
import java.util.function.Consumer;

/** Keeps one view's trouble from holding the others up. */
public final class Independently {
    private Independently() {}

    /** Acts on every item, and only then throws the first failure. */
    public static <T> void forEach(Collection<T> items, Consumer<T> action) {
        MillraceException first = null;
        for (T item : items) {
            try {
                action.accept(item);
            } catch (MillraceException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
