package dev.millrace.acceptance.collection;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.internal.limit.Limits;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import java.util.Map;
import java.util.stream.Collectors;

/** A document of the tests' collections. */
record Item(String tenant, int n) {
    static final CollectionDefinition<Item> ITEMS = CollectionDefinition.of("items", Item.class)
            .field(Field.keyword("tenant").indexed())
            .field(Field.number("n"));

    static Item of(int n) {
        return new Item("t" + n % 3, n);
    }

    /** Returns what a query sees, which is what the grid holds once it has loaded. */
    static Map<String, Item> inGrid(DocumentCollection<Item> items) {
        return matching(items, Query.all());
    }

    static Map<String, Item> matching(DocumentCollection<Item> items, Query query) {
        return items.query(query.limit(Limits.PAGE_ITEMS)).documents().stream()
                .collect(Collectors.toMap(Keyed::key, Keyed::document));
    }

    static Map<String, Item> inStore(DocumentCollection<Item> items) {
        return items.scan(null, Limits.PAGE_ITEMS).entries().stream()
                .collect(Collectors.toMap(Entry::key, Entry::document));
    }
}
