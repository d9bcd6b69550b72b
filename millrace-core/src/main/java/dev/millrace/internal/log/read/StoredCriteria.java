package dev.millrace.internal.log.read;

import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Clause;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A query, as it applies to events as they are stored: a type is also found under its earlier names. */
public record StoredCriteria(Criteria query, EventMapping mapping) {

    /** Returns clauses that take at least what {@link #matches} does. */
    public List<Clause> clauses(Position after) {
        // Items with the same tags share one walk of their entries.
        Map<Set<String>, Set<String>> typesByTags = new LinkedHashMap<>();
        for (Criteria.Item item : query.items()) {
            Set<String> types = typesByTags.get(item.tags());
            if (types == null || item.types().isEmpty()) {
                typesByTags.put(item.tags(), new HashSet<>(item.types()));
            } else if (!types.isEmpty()) {
                types.addAll(item.types());
            }
        }
        return typesByTags.entrySet().stream()
                .map(each -> new Clause(
                        List.copyOf(each.getKey()),
                        mapping.toStored(new Filter("", each.getValue())).types(),
                        after))
                .toList();
    }

    /** An erased event is found only by the one tag that it may have kept, a command's id. */
    public boolean matches(Event stored) {
        return (!stored.erased() || isTagged()) && matches(stored.stream(), stored.type(), stored.tags());
    }

    public boolean matches(StreamId stream, String storedType, Set<String> tags) {
        return !SystemStreams.has(stream) && mapping.matches(query, stream.value(), storedType, tags);
    }

    /** Returns whether the index of tags alone can answer it. */
    public boolean isTagged() {
        return query.items().stream().noneMatch(item -> item.tags().isEmpty());
    }
}
