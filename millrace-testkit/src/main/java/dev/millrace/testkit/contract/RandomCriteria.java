package dev.millrace.testkit.contract;

import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random events and queries over a few types and tags, and what the specification says of them. */
public final class RandomCriteria {

    /** The first two have one hash code. */
    private static final List<String> TYPES = List.of("Aa", "BB", "C", "D", "E", "F");

    private static final List<String> TAGS = List.of("Aa", "BB", "c", "d", "e", "f", "g", "h");

    private RandomCriteria() {}

    public static NewEvent event(Random random) {
        return NewEvent.of(TYPES.get(random.nextInt(TYPES.size())), 0).withTags(some(TAGS, 4, random));
    }

    public static Criteria query(Random random) {
        return Criteria.of(Stream.generate(() -> new Criteria.Item(some(TYPES, 3, random), some(TAGS, 3, random)))
                .limit(random.nextInt(1, 4))
                .toList());
    }

    public static boolean matches(Criteria query, Event event) {
        return query.items().stream()
                .anyMatch(item -> (item.types().isEmpty() || item.types().contains(event.type()))
                        && event.tags().containsAll(item.tags()));
    }

    private static Set<String> some(List<String> all, int most, Random random) {
        return random.ints(random.nextInt(most + 1), 0, all.size())
                .mapToObj(all::get)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
