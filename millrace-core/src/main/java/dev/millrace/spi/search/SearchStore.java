package dev.millrace.spi.search;

import dev.millrace.failure.MillraceException;
import java.util.Map;

/**
 * The contract of a back end for search. Its indexes belong to one site of one deployment. Every call answers within a
 * bounded time or throws {@code unavailable}.
 */
public interface SearchStore extends AutoCloseable {
    /**
     * Creates an index unless it exists, safely when several processes do so at once. Nothing else ever creates one.
     *
     * @param name a view's name in lower case, a dot and a generation number
     * @return its identity, which differs from that of any earlier index of the name
     * @throws MillraceException {@code invalid_configuration} if the user's settings or mappings are refused
     */
    String create(String name, IndexDefinition definition);

    /** Returns the identity of each index that exists now, by name. */
    Map<String, String> identities();

    /** Returns a handle, cheaply. Its calls throw {@code index_missing} while the index does not exist. */
    SearchIndex index(String name, IndexDefinition definition);

    /** Deletes an index if it is there. */
    void drop(String name);

    /**
     * Makes the alias by which outside clients search a view point at just this index, in one step, unless it does
     * already. A back end with no outside clients does nothing.
     */
    void alias(String view, String name);

    /** Removes a view's alias if it is there. */
    void removeAlias(String view);

    @Override
    void close();

    /** Says where it is, without any secret. A purge waits for each place that a site has kept indexes in. */
    default String place() {
        return "embedded";
    }
}
