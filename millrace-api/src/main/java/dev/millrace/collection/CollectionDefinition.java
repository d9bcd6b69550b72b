package dev.millrace.collection;

import dev.millrace.failure.Code;
import dev.millrace.internal.definition.FieldLists;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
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
    private final Cache cache;
    private final OptionalInt cacheSize;

    private CollectionDefinition(
            String name, Class<T> type, List<Field> fields, Expiry expiry, Cache cache, OptionalInt cacheSize) {
        this.name = name;
        this.type = type;
        this.fields = fields;
        this.expiry = expiry;
        this.cache = cache;
        this.cacheSize = cacheSize;
    }

    /** Begins a collection whose entries never expire, and are held in the grid while they fit. */
    public static <T> CollectionDefinition<T> of(String name, Class<T> type) {
        return new CollectionDefinition<>(
                Names.checkName("collection", name), type, List.of(), Expiry.NEVER, Cache.AUTO, OptionalInt.empty());
    }

    /** Sets how long an entry lives unless its put says otherwise. Entries that are stored already keep their expiry. */
    public CollectionDefinition<T> ttl(Duration ttl) {
        return new CollectionDefinition<>(name, type, fields, Expiry.after(ttl), cache, cacheSize);
    }

    /** Declares a field that queries can name. */
    public CollectionDefinition<T> field(Field field) {
        return new CollectionDefinition<>(name, type, FieldLists.plus(fields, field), expiry, cache, cacheSize);
    }

    /** Holds only about this many entries in the grid: the newest at first, others on a miss. Queries scan the store. */
    public CollectionDefinition<T> cache(int entries) {
        if (entries < 1) {
            throw Code.INVALID_CONFIGURATION.failure("collection " + name + " has cache " + entries
                    + "; give a number of entries from 1, auto, all or none");
        }
        return new CollectionDefinition<>(name, type, fields, expiry, Cache.AUTO, OptionalInt.of(entries));
    }

    /** Says whether the grid holds the entries; by default it does while they fit. */
    public CollectionDefinition<T> cache(Cache cache) {
        return new CollectionDefinition<>(name, type, fields, expiry, cache, OptionalInt.empty());
    }

    public Cache cache() {
        return cache;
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

    /** Returns how many entries the grid holds at most, if that is set. */
    public OptionalInt cacheSize() {
        return cacheSize;
    }
}
