package dev.millrace.document;

import dev.millrace.failure.MillraceException;
import java.util.Set;

/**
 * The contract of a back end for documents. Its catalog and tables belong to one site of one deployment. Every call
 * answers within a bounded time or throws {@code unavailable}.
 */
public interface DocumentStore extends AutoCloseable {
    Catalog catalog();

    /** Returns whether other processes can have this store open too. */
    default boolean isShared() {
        return true;
    }

    /**
     * Opens a table, creating it if need be, safely when several processes do so at once.
     *
     * @param name up to 80 lower-case letters, digits, dots, {@code _} and {@code -}
     */
    DocumentTable table(String name);

    /** Returns the names of the tables; one that holds nothing may be left out. */
    Set<String> tables();

    /** Deletes a table if it is there. A late write to it fails, or makes it appear in {@link #tables} again. */
    void drop(String table);

    /** Deletes, from an embedded store, the catalog and the tables of a site that is gone, leaving no byte. */
    default void dropSite(String site) {}

    /** Rewrites the files of an embedded store, so that they keep no byte of what has been dropped or overwritten. */
    default void compact() {}

    /**
     * Opens a collection, creating it if need be. Unlike the rest, it is shared by all sites of the deployment. Letter
     * case does not count in its name; see {@link CollectionNames}.
     *
     * @throws MillraceException {@code invalid_configuration} if its name in the store belongs to another deployment, or
     *     the store holds it under two spellings
     */
    CollectionStore collection(String name);

    @Override
    void close();
}
