package dev.millrace.mongodb;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Names;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.RowReader;
import dev.millrace.spi.source.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A collection that Millrace follows. It is immutable; each method returns a changed copy. {@link MongoDb#source} begins one.
 * Millrace only reads it, and makes nothing in its database.
 */
public final class MongoSource implements Source {
    private final String name;
    private final Supplier<MongoConnection> connections;
    private final String collection;
    private final List<String> omitted;
    private final Keep keep;

    MongoSource(String name, Supplier<MongoConnection> connections) {
        this(Names.checkName("source", name), connections, name, List.of(), Keep.LAST);
    }

    private MongoSource(
            String name, Supplier<MongoConnection> connections, String collection, List<String> omitted, Keep keep) {
        this.name = name;
        this.connections = connections;
        this.collection = collection;
        this.omitted = omitted;
        this.keep = keep;
    }

    /** Names the collection; by default it has the source's name. */
    public MongoSource collection(String collection) {
        if (!collection.matches("[^$\\x00]+")) {
            throw Code.INVALID_CONFIGURATION.failure("that cannot name a collection; give a name without $");
        }
        return new MongoSource(name, connections, collection, omitted, keep);
    }

    /** Leaves properties out, such as {@code password} or {@code customer.email}. */
    public MongoSource omit(String... paths) {
        List<String> all =
                Stream.concat(omitted.stream(), Arrays.stream(paths)).distinct().toList();
        for (String path : all) {
            if (!path.matches("(?!_id\\b)[^$.\\x00]+(\\.[^$.\\x00]+)*")
                    || all.stream().anyMatch(other -> path.startsWith(other + "."))) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "\"" + path
                                + "\" cannot be omitted; give a path such as a.b that is not _id, and not within another omitted one");
            }
        }
        return new MongoSource(name, connections, collection, all, keep);
    }

    public MongoSource keep(Keep keep) {
        return new MongoSource(name, connections, collection, omitted, keep);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Keep keep() {
        return keep;
    }

    @Override
    public boolean hasRows() {
        return true;
    }

    /** A change stream costs the server no more than a cursor, so each source has its own. */
    @Override
    public String check(Owner owner) {
        try (MongoConnection connection = connections.get()) {
            if (!connection.hasCollection(collection)) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "source " + name + ": the database " + connection.databaseName() + " has no collection "
                                + collection + "; check both names. A view or a time series cannot be followed");
            }
            connection.run(
                    () -> connection.collection(collection).watch().cursor().close());
        }
        return "mongodb " + name;
    }

    @Override
    public Feed follow(List<Source> together, Map<String, String> tokens, Owner owner) {
        return new MongoSourceFeed(name, rows(), tokens.get(name));
    }

    @Override
    public RowReader read() {
        return rows();
    }

    /** Leaves the address out. */
    @Override
    public String toString() {
        return "source " + name + " of collection " + collection;
    }

    private MongoRows rows() {
        return new MongoRows(connections.get(), collection, omitted);
    }
}
