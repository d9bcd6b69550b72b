package dev.millrace.collection;

import dev.millrace.cluster.Groups;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.grid.Grid;
import dev.millrace.json.Mapping;
import dev.millrace.query.Rows;
import dev.millrace.query.Statement;
import dev.millrace.task.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** Runs a member's collections. Applications reach them through {@code Millrace}, which creates this. */
public final class CollectionEngine implements AutoCloseable {
    /** What the collections run on. The engine closes none of it. */
    public record Parts(
            DocumentStore store,
            Grid grid,
            Groups groups,
            Scheduler scheduler,
            InstantSource clock,
            MeterRegistry meters) {}

    private final Map<String, OpenCollection> collections = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Parts parts;
    private boolean closed;

    private CollectionEngine(Parts parts) {
        this.parts = parts;
    }

    /**
     * Opens the collections, which go on to load in the background.
     *
     * @throws MillraceException {@code invalid_configuration} if two have one name, or the store refuses a name
     */
    public static CollectionEngine start(List<CollectionDefinition<?>> definitions, Parts parts) {
        var engine = new CollectionEngine(parts);
        try {
            definitions.forEach(engine::open);
            return engine;
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    public static MillraceException notFound(String name) {
        return new MillraceException(Code.NOT_FOUND, "there is no collection called " + name + "; declare it first");
    }

    /** Opens one more collection, unless one of its name is open. */
    public synchronized void add(CollectionDefinition<?> definition) {
        if (closed) {
            throw new MillraceException(Code.CLOSED, "the collections have been closed; start Millrace again");
        }
        if (!has(definition.name())) {
            open(definition);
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
    public <T> DocumentCollection<T> collection(String name, Class<T> type, Mapping mapping) {
        return new Handle<>(find(name), type, mapping);
    }

    /** Returns whether a collection has been declared. As in SQL, letter case does not count in a name. */
    public boolean has(String name) {
        return collections.containsKey(name);
    }

    /** Runs or explains an SQL statement over the collection that it names, and fails as a query does. */
    public Rows sql(Statement statement) {
        return find(statement.source()).reader().sql(statement);
    }

    /**
     * Returns why this member should get no traffic. Loading counts only until a collection is first readable: a later
     * load would otherwise make every member unready at once, though gets and writes go on.
     */
    public List<String> reasonsNotReady() {
        return collections.values().stream()
                .flatMap(collection -> collection.reasonsNotReady().stream())
                .toList();
    }

    @Override
    public synchronized void close() {
        closed = true;
        collections.values().forEach(OpenCollection::stop);
        collections.values().forEach(OpenCollection::close);
    }

    private void open(CollectionDefinition<?> definition) {
        String name = definition.name();
        if (collections.containsKey(name)) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION, "collection " + name + " is declared twice; keep one");
        }
        collections.put(name, new OpenCollection(definition, parts.store().collection(name), parts));
    }

    private OpenCollection find(String name) {
        return Optional.ofNullable(collections.get(name)).orElseThrow(() -> notFound(name));
    }
}
