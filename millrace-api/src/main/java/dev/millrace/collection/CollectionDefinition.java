package dev.millrace.collection;

import dev.millrace.failure.Code;
import dev.millrace.internal.definition.FieldLists;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * The definition of a collection. It is immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * CollectionDefinition<Request> requests = CollectionDefinition.of("requests", Request.class)
 *     .ttl(Duration.ofHours(24)).field(keyword("tenant").indexed());
 * }</pre>
 *
 * @param <T> the type that documents are written and read as; {@link Json} takes any object
 */
public final class CollectionDefinition<T> {
    private final String name;
    private final Class<T> type;
    private final List<Field> fields;
    private final Expiry expiry;
    private final OptionalInt cacheSize;

    private CollectionDefinition(String name, Class<T> type, List<Field> fields, Expiry expiry, OptionalInt cacheSize) {
        this.name = name;
        this.type = type;
        this.fields = fields;
        this.expiry = expiry;
        this.cacheSize = cacheSize;
    }

    /** Begins a collection whose entries never expire and are all held in the grid. */
    public static <T> CollectionDefinition<T> of(String name, Class<T> type) {
        return new CollectionDefinition<>(
                Names.checkName("collection", name), type, List.of(), Expiry.NEVER, OptionalInt.empty());
    }

    /** Sets how long an entry lives unless its put says otherwise. Entries that are stored already keep their expiry. */
    public CollectionDefinition<T> ttl(Duration ttl) {
        return new CollectionDefinition<>(name, type, fields, Expiry.after(ttl), cacheSize);
    }

    /** Declares a field that queries can name. */
    public CollectionDefinition<T> field(Field field) {
        return new CollectionDefinition<>(name, type, FieldLists.plus(fields, field), expiry, cacheSize);
    }

    /** Holds only about this many entries in the grid: the newest at first, others on a miss. Queries are refused. */
    public CollectionDefinition<T> cache(int entries) {
        if (entries < 1) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "collection " + name + " has cache " + entries + "; give a number of entries from 1, or all");
        }
        return new CollectionDefinition<>(name, type, fields, expiry, OptionalInt.of(entries));
    }

    public String name() {
        return name;
    }

    public Class<T> type() {
        return type;
    }

    public List<Field> fields() {
        return fields;
    }

    /** Returns the expiry of a put that names none. */
    public Expiry expiry() {
        return expiry;
    }

    /** Returns how many entries the grid holds, or nothing if it holds all. */
    public OptionalInt cacheSize() {
        return cacheSize;
    }
}
