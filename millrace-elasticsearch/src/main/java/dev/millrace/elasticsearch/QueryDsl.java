package dev.millrace.elasticsearch;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.SortKey;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.TextQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds queries in the part of the query DSL that Elasticsearch and OpenSearch share. */
record QueryDsl(ServerFields fields) {
    static final String KEY = SourceFormat.slot(IndexLayout.KEY);
    static final Object REJECTED = Map.of("term", Map.of(SourceFormat.STATE, SourceFormat.REJECTED));
    static final Object NO_TOMBSTONES = not(exists(SourceFormat.STATE));

    /** Returns a query for the documents that have some words and pass a filter. */
    Object query(TextQuery text, Condition filter) {
        List<Object> words = text.isEverything() ? List.of() : List.of(WordsDsl.of(text, fields));
        // What another program added has no key to be paged by.
        List<Object> filters =
                Stream.concat(filters(filter), Stream.of(exists(KEY))).toList();
        return bool(Map.of("must", words, "filter", filters, "must_not", exists(SourceFormat.STATE)));
    }

    List<Object> sort(@Nullable SortOrder order) {
        if (order == null) {
            return List.of("_score", KEY);
        }
        var sort = new ArrayList<Object>();
        for (SortKey key : order.keys()) {
            sort.add(Map.of(
                    slot(key.field()),
                    Map.of(
                            "order",
                            key.descending() ? "desc" : "asc",
                            "mode",
                            key.descending() ? "max" : "min",
                            "missing",
                            key.nullsFirst() ? "_first" : "_last")));
        }
        if (order.keys().stream().noneMatch(key -> slot(key.field()).equals(KEY))) {
            sort.add(KEY);
        }
        return sort;
    }

    static Object any(List<?> parts) {
        if (parts.size() < 2) {
            return parts.isEmpty() ? Map.of("match_none", Map.of()) : parts.get(0);
        }
        return bool(Map.of("should", parts, "minimum_should_match", 1));
    }

    static Object not(Object... parts) {
        return bool(Map.of("must_not", List.of(parts)));
    }

    /** Returns the filters that must all hold. The server spends time on each level of nesting, so there are few. */
    private Stream<Object> filters(Condition condition) {
        return condition instanceof Condition.And and
                ? and.parts().stream().flatMap(this::filters)
                : Stream.of(filter(condition));
    }

    private Object filter(Condition condition) {
        if (condition instanceof Condition.And) {
            return bool(Map.of("filter", filters(condition).toList()));
        }
        if (condition instanceof Condition.Or or) {
            return any(or.parts().stream().map(this::filter).toList());
        }
        if (condition instanceof Condition.Not not) {
            return not(filter(not.part()));
        }
        if (condition instanceof Condition.Exists exists) {
            return exists(slot(exists.field()));
        }
        if (condition instanceof Condition.In in) {
            return in.values().size() == 1
                    ? Map.of("term", Map.of(slot(in.field()), in.values().get(0)))
                    : Map.of("terms", Map.of(slot(in.field()), in.values()));
        }
        if (condition instanceof Condition.Like like) {
            return Map.of("wildcard", Map.of(slot(like.field()), IndexLookup.wildcard(like)));
        }
        return range((Condition.Between) condition);
    }

    private Object range(Condition.Between between) {
        var bounds = new HashMap<String, Object>();
        Optional.ofNullable(between.lower())
                .ifPresent(lower -> bounds.put(lower.inclusive() ? "gte" : "gt", lower.value()));
        Optional.ofNullable(between.upper())
                .ifPresent(upper -> bounds.put(upper.inclusive() ? "lte" : "lt", upper.value()));
        return Map.of("range", Map.of(slot(between.field()), bounds));
    }

    private String slot(Field field) {
        return fields.nameOf(field.name());
    }

    private static Object exists(String field) {
        return Map.of("exists", Map.of("field", field));
    }

    private static Object bool(Map<String, Object> clauses) {
        return Map.of("bool", clauses);
    }
}
