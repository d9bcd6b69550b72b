package dev.millrace.spi.source;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Event;
import dev.millrace.source.Keep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a table, collection or topic that Millrace follows into its log. It is immutable, and holds no
 * connection. Applications get one from a back end's class, such as {@code Postgres.source}.
 *
 * <p>A back end only reads. The lease, progress, comparison with the log and scans are the engine's. Its failures are
 * {@link MillraceException}s that name cause and cure, and hold neither a password nor a row's values.
 */
public interface Source {
    /**
     * Who follows a source. Whatever a back end makes in a database is named after this.
     *
     * @param isShared whether several processes can use the log. If not, another follower of the same name has a copy of it
     */
    record Owner(String deployment, String logId, boolean isShared) {}

    String name();

    Keep keep();

    /** Returns whether it has rows that can be read again, rather than records that pass once. */
    boolean hasRows();

    /**
     * Checks that the source can be followed, and creates nothing.
     *
     * @return an id of its database, the same on every member. Sources with one id share a feed
     * @throws MillraceException {@code invalid_configuration} with all that is missing, or {@code unavailable}
     */
    String check(Owner owner);

    /**
     * Opens the feed of one database.
     *
     * @param together this source and all others with its database's id
     * @param tokens by source, the {@linkplain Changes#token token} to go on from; none for a new one
     */
    Feed follow(List<Source> together, Map<String, String> tokens, Owner owner);

    /** Opens a reader on a connection of its own, if the source {@linkplain #hasRows has rows}. The caller closes it. */
    default RowReader read() {
        throw new UnsupportedOperationException(name() + " has no rows");
    }

    /**
     * Returns where a feed goes on in a log that has its events but no token, as one that was restored from a backup has; null to begin anew.
     *
     * @param lastEvents passes on the last event of each of its streams, in no order. One that is erased still has its id
     */
    default @Nullable String tokenAfter(Consumer<Consumer<Event>> lastEvents) {
        return null;
    }

    /** Removes all that feeds have made in the database. It is called when the database's last source is dropped. */
    default void remove(Owner owner) {}

    /** Returns what its rows hold, if the database has a schema that says so. */
    default Optional<RowShape> shape() {
        return Optional.empty();
    }
}
