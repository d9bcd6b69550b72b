package dev.millrace.mongodb;

import java.util.List;
import java.util.stream.IntStream;

/** Cuts work into calls that each fit well within the time-out, and within MongoDB's 16 MiB for a query. */
final class MongoBatches {
    private static final int ITEMS = 1_000;

    private MongoBatches() {}

    static <T> List<List<T>> of(List<T> items) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + ITEMS)
                .mapToObj(from -> items.subList(from, Math.min(from + ITEMS, items.size())))
                .toList();
    }
}
