package dev.millrace.internal.view.read;

import java.util.Optional;
import java.util.function.Supplier;

/** What the grid says to a read: the answer, that it is behind, or that it lacks a partition that the read needs. */
record GridReply<T>(Optional<T> answer, boolean isAbsent) {
    static <T> GridReply<T> answered(T answer) {
        return new GridReply<>(Optional.of(answer), false);
    }

    static <T> GridReply<T> behind() {
        return new GridReply<>(Optional.empty(), false);
    }

    static <T> GridReply<T> absent() {
        return new GridReply<>(Optional.empty(), true);
    }

    /** Returns the answer, or nothing if the grid is behind. Only what it lacks is read elsewhere. */
    Optional<T> orIfAbsent(Supplier<Optional<T>> elsewhere) {
        return isAbsent ? elsewhere.get() : answer;
    }
}
