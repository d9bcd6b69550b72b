package dev.millrace.internal.consumer;

import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The filters under which a consumer has passed each stretch of the log. What lies before its first start, or what a
 * reset has jumped over, is in no stretch. Where members stood at different places, stretches overlap, so an event may
 * count as missed although it was handled, but never the reverse.
 */
public record FilterHistory(List<Stretch> stretches) {
    static final FilterHistory NONE = new FilterHistory(List.of());

    /**
     * The events in (after, through].
     *
     * @param through {@link Position#END} for the stretch that is being read
     * @param filters whatever one of them takes here has been handled, is held, or was given up on purpose
     */
    public record Stretch(Position after, Position through, List<Filter> filters) {
        public Stretch {
            Objects.requireNonNull(after);
            Objects.requireNonNull(through);
            filters = List.copyOf(filters);
        }

        boolean settles(Filter filter) {
            return filters.stream().anyMatch(each -> covers(each, filter));
        }

        boolean settles(Event event) {
            return filters.stream().anyMatch(each -> each.matches(event));
        }

        private Stretch plus(Filter filter) {
            return settles(filter)
                    ? this
                    : new Stretch(
                            after,
                            through,
                            Stream.concat(filters.stream().filter(each -> !covers(filter, each)), Stream.of(filter))
                                    .toList());
        }
    }

    /** Returns whether one filter takes every event that another could. */
    static boolean covers(Filter wide, Filter narrow) {
        StreamId only = narrow.stream();
        return (wide.stream() == null || wide.stream().equals(only))
                && (only == null ? narrow.streamPrefix() : only.value()).startsWith(wide.streamPrefix())
                && (wide.types().isEmpty()
                        || (!narrow.types().isEmpty() && wide.types().containsAll(narrow.types())))
                && narrow.tags().containsAll(wide.tags());
    }

    /** Forgets all beyond a position. */
    FilterHistory upTo(Position end) {
        return new FilterHistory(stretches.stream()
                .filter(each -> end.isAfter(each.after))
                .map(each -> new Stretch(each.after, each.through.min(end), each.filters))
                .toList());
    }

    /** Notes that nothing which a filter takes is owed, and that the log is read under it from a position on. */
    FilterHistory continuing(Position after, Filter filter) {
        List<Stretch> joined = new ArrayList<>();
        for (Stretch next : Stream.concat(
                        stretches.stream().map(each -> each.plus(filter)),
                        Stream.of(new Stretch(after, Position.END, List.of(filter))))
                .toList()) {
            Stretch last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last != null && last.filters.equals(next.filters) && !next.after.isAfter(last.through)) {
                joined.set(
                        joined.size() - 1,
                        new Stretch(last.after.min(next.after), last.through.max(next.through), last.filters));
            } else {
                joined.add(next);
            }
        }
        return new FilterHistory(List.copyOf(joined));
    }
}
