package dev.millrace.internal.collection;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.plan.JoinSource;
import dev.millrace.internal.plan.Statement;
import dev.millrace.query.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** Runs a member's collections. Applications reach them through {@code Millrace}, which creates this. */
public final class CollectionEngine implements AutoCloseable {
    private final Map<String, OpenCollection> collections = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
    private final CollectionServices services;
    private boolean closed;

    public CollectionEngine(CollectionServices services) {
        this.services = services;
        services.space()
                .register(() -> collections.values().stream()
                        .flatMap(open -> open.tenant().stream())
                        .toList());
    }

    public static MillraceException notFound(String name) {
        return Code.NOT_FOUND.failure("there is no collection called " + name + "; declare it first");
    }

    /** Opens a collection, which goes on to load in the background, unless one of its name is open. */
    public synchronized void add(CollectionDefinition<?> definition) {
        if (closed) {
            throw Code.CLOSED.failure("the collections have been closed; start Millrace again");
        }
        if (!has(definition.name())) {
            collections.put(definition.name(), new OpenCollection(definition, services));
        }
    }

    /** Returns the definitions in order of name. */
    public List<CollectionDefinition<?>> definitions() {
        return collections.values().stream()
                .<CollectionDefinition<?>>map(OpenCollection::definition)
                .toList();
    }

    /**
     * Returns a collection with its documents as a type.
     *
     * @throws MillraceException {@code not_found} if it has not been declared
     */
    public <T> DocumentCollection<T> collection(String name, Class<T> type) {
        return new TypedCollection<>(find(name), type, services.mapping());
    }

    /** Returns whether a collection has been declared. As in SQL, letter case does not count in a name. */
    public boolean has(String name) {
        return collections.containsKey(name);
    }

    public boolean isCached(String name) {
        OpenCollection collection = find(name);
        return collection.definition().cacheSize().isEmpty() && collection.isCached();
    }

    public Optional<String> error(String name) {
        return find(name).error();
    }

    /** Runs or explains an SQL statement over the collection that it names, and fails as a query does. */
    public Rows sql(Statement statement) {
        return find(statement.source()).reader().sql(statement);
    }

    public JoinSource joinSource(String name) {
        return new JoinedCollection(find(name).reader(), name);
    }

    /** Returns why this member should get no traffic. */
    public List<String> reasonsNotReady() {
        return collections.values().stream()
                .flatMap(collection -> collection.reasonNotReady().stream())
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        collections.values().forEach(OpenCollection::stop);
        collections.values().forEach(OpenCollection::close);
    }

    private OpenCollection find(String name) {
        return Optional.ofNullable(collections.get(name)).orElseThrow(() -> notFound(name));
    }
}
