package dev.millrace.internal.search;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.Counting.TermCount;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.TextQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The facets of one search. The index counts them, unless only the documents can tell. */
final class Facets {
    private static final int RANGES = 200;

    /** A server makes up to 65,535 buckets in one request. */
    private static final int VALUES = 50_000;

    private static final int FIELDS = 50;

    private final IndexLayout layout;
    private final int limit;
    private final List<String> order;
    private final List<Field> byValue = new ArrayList<>();
    private final List<Condition.Between> ranges = new ArrayList<>();

    /** @throws MillraceException {@code invalid_query} if a facet does not fit its field */
    Facets(IndexLayout layout, Search search) {
        this.layout = layout;
        this.limit = search.facetLimit();
        this.order = List.copyOf(search.facets().keySet());
        search.facets().forEach((name, edges) -> add(layout.schema().field(name), edges));
        if (order.size() > FIELDS || ranges.size() > RANGES || (long) byValue.size() * limit > VALUES) {
            throw QueryErrors.invalid("a search may have " + FIELDS + " facets, with " + RANGES + " ranges and "
                    + VALUES + " values together; ask for fewer, or lower facetLimit");
        }
    }

    /** Returns what the index is to count. One more term than is listed shows whether there are more. */
    Counting counting() {
        List<Counting.Subset> subsets = ranges.stream()
                .map(range -> new Counting.Subset(
                        TextQuery.everything(),
                        new Condition.Between(
                                layout.termSlot(range.field()), term(range.lower()), term(range.upper()))))
                .toList();
        return new Counting(
                subsets,
                byValue.stream().map(field -> layout.termSlot(field).name()).toList(),
                limit + 1);
    }

    /**
     * Returns a page with its facets.
     *
     * @param ofIndex null unless each of the index's matches is a hit
     */
    Hits<Json> addTo(Hits<Json> page, Counting.@Nullable Counted ofIndex, HitReader reader) {
        if (order.isEmpty()) {
            return page;
        }
        Counting.Counted counted = ofIndex != null
                        && ofIndex.slots().stream()
                                .flatMap(List::stream)
                                .map(TermCount::term)
                                .noneMatch(IndexLayout::isCut)
                ? ofIndex
                : countOnDocuments(reader);
        var facets = new LinkedHashMap<String, List<FacetCount>>();
        order.forEach(name -> facets.put(name, new ArrayList<>()));
        var truncated = new ArrayList<String>();
        for (int i = 0; i < byValue.size(); i++) {
            Field field = byValue.get(i);
            List<TermCount> terms = counted.slots().get(i);
            facets.put(
                    field.name(),
                    terms.stream()
                            .limit(limit)
                            .map(each -> FacetCount.of(
                                    requireNonNull(Scalars.read(field.type(), each.term())), each.count()))
                            .toList());
            if (terms.size() > limit) {
                truncated.add(field.name());
            }
        }
        for (int i = 0; i < ranges.size(); i++) {
            Condition.Between range = ranges.get(i);
            requireNonNull(facets.get(range.field().name()))
                    .add(new FacetCount(
                            null,
                            value(range.lower()),
                            value(range.upper()),
                            counted.subsets().get(i)));
        }
        return page.withFacets(Collections.unmodifiableMap(facets), truncated);
    }

    private Counting.Counted countOnDocuments(HitReader reader) {
        Schema schema = layout.schema();
        ReadMemory memory = ReadScope.current().memory();
        List<Predicate<QueryRow>> inRange =
                ranges.stream().map(range -> Conditions.matcher(schema, range)).toList();
        long[] rangeCounts = new long[ranges.size()];
        List<Map<String, Long>> valueCounts =
                byValue.stream().<Map<String, Long>>map(any -> new HashMap<>()).toList();
        reader.forEach(hit -> {
            QueryRow row = QueryRow.of(schema, hit.place().key(), hit.document());
            for (int i = 0; i < rangeCounts.length; i++) {
                rangeCounts[i] += inRange.get(i).test(row) ? 1 : 0;
            }
            for (int i = 0; i < byValue.size(); i++) {
                for (Object value : Set.copyOf(schema.reader(byValue.get(i)).apply(row))) {
                    if (valueCounts.get(i).merge(value.toString(), 1L, Long::sum) == 1) {
                        memory.add(2 * ValueOrder.weight(value));
                    }
                }
            }
        });
        return new Counting.Counted(
                Arrays.stream(rangeCounts).boxed().toList(),
                valueCounts.stream().map(this::mostFrequent).toList());
    }

    private List<TermCount> mostFrequent(Map<String, Long> counts) {
        var top = new Counting.TopTerms(limit + 1);
        counts.forEach(top::offer);
        return top.list();
    }

    private void add(Field field, List<String> edges) {
        String facet = "the facet " + QueryErrors.quote(field.name());
        if (field.type() == Field.Type.TEXT || field.equals(Schema.KEY)) {
            throw QueryErrors.invalid(
                    facet + " is on a text field or the key; use a keyword, boolean, number or date field");
        }
        if (field.type() == Field.Type.KEYWORD || field.type() == Field.Type.BOOLEAN) {
            if (!edges.isEmpty()) {
                throw QueryErrors.invalid(
                        facet + " has ranges, which only numbers and dates can have; give just its name");
            }
            byValue.add(field);
            return;
        }
        if (edges.isEmpty()) {
            throw QueryErrors.invalid(facet + " needs the edges of its ranges, such as " + field.name()
                    + (field.type() == Field.Type.DATE ? ":2024-01-01..2025-01-01" : ":10..50..100"));
        }
        Condition.Bound lower = null;
        for (String text : edges) {
            Object edge = Scalars.read(field.type(), text);
            if (edge == null) {
                throw QueryErrors.invalid("an edge of " + facet + " does not fit: " + Scalars.need(field));
            }
            if (lower != null && ValueOrder.compare(lower.value(), edge) >= 0) {
                throw QueryErrors.invalid(
                        "the edges of " + facet + " do not ascend; give the lowest first, and each once");
            }
            if (layout.term(edge).length() > Limits.ID_BYTES) {
                throw QueryErrors.invalid("an edge of " + facet + " has over 500 digits; round it");
            }
            ranges.add(new Condition.Between(field, lower, new Condition.Bound(edge, false)));
            lower = new Condition.Bound(edge, true);
        }
        ranges.add(new Condition.Between(field, lower, null));
    }

    private Condition.@Nullable Bound term(Condition.@Nullable Bound bound) {
        return bound == null ? null : new Condition.Bound(layout.term(bound.value()), bound.inclusive());
    }

    private static @Nullable Object value(Condition.@Nullable Bound bound) {
        return bound == null ? null : bound.value();
    }
}
