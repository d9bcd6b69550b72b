package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.json.Values;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses events by type and tags, as a query of the Dynamic Consistency Boundary specification does. An event matches if it
 * matches any item. It is immutable.
 *
 * <pre>{@code
 * Criteria.tag("course:7").types(Opened.class, SeatTaken.class).or(Criteria.tag("student:ada"))
 * }</pre>
 */
public final class Criteria {

    /** Matches every event. */
    public static final Criteria ALL = new Criteria(List.of(new Item(Set.of(), Set.of())));

    private final List<Item> items;

    /**
     * Matches the events that have one of the types and all of the tags.
     *
     * @param types empty for any type
     */
    public record Item(Set<String> types, Set<String> tags) {

        public Item {
            types.forEach(type -> Names.checkId("event type", type));
            types = Set.copyOf(types);
            tags = Tags.checked(tags);
        }
    }

    private Criteria(List<Item> items) {
        this.items = items;
    }

    /** Matches the events that match any of 1 to 1,000 items. */
    public static Criteria of(List<Item> items) {
        if (items.isEmpty()) {
            throw Code.INVALID_INPUT.failure("the query has no item; give one, or for all events use Criteria.ALL");
        }
        if (items.size() > Limits.QUERY_ITEMS) {
            throw Code.TOO_LARGE.failure("the query has " + items.size() + " items, and the limit is 1,000; split it");
        }
        return new Criteria(List.copyOf(items));
    }

    /** Matches the events that have a tag, and all further ones too. */
    public static Criteria tag(String tag, String... more) {
        Set<String> tags = new LinkedHashSet<>(Arrays.asList(more));
        tags.add(tag);
        return of(List.of(new Item(Set.of(), tags)));
    }

    /** Matches the events of these classes, whatever their tags. A sealed type stands for all that it permits. */
    public static Criteria ofTypes(Class<?>... types) {
        return ALL.types(types);
    }

    public static Criteria ofTypes(String... types) {
        return ALL.types(types);
    }

    /** Narrows every item to the events of these classes. A sealed type stands for all that it permits. */
    public Criteria types(Class<?>... types) {
        return types(Events.of(types).classes().keySet().toArray(String[]::new));
    }

    /** Narrows every item to the events of these types. */
    public Criteria types(String... types) {
        if (types.length == 0) {
            throw Code.INVALID_INPUT.failure("the query names no type; give one, or for all types leave the call out");
        }
        if (items.stream().anyMatch(item -> !item.types.isEmpty())) {
            throw Code.INVALID_INPUT.failure("the query has its types already; name them all in one call, and give each"
                    + " alternative its own inside or(...)");
        }
        Set<String> named = Set.copyOf(Arrays.asList(types));
        return of(items.stream().map(item -> new Item(named, item.tags)).toList());
    }

    /** Matches what this or the other matches. */
    public Criteria or(Criteria other) {
        return of(Stream.concat(items.stream(), other.items.stream()).toList());
    }

    public List<Item> items() {
        return items;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
