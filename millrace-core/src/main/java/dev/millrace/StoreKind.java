package dev.millrace;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.backend.Backends;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchStore;
import org.jspecify.annotations.Nullable;

/**
 * One of the three stores that a deployment chooses.
 *
 * @param setting what the configuration calls it, which is also the directory of the embedded one
 * @param embeddedModule where its embedded back end comes from
 * @param servers the addresses of its other back ends
 */
record StoreKind<S extends AutoCloseable>(Class<S> contract, String setting, String embeddedModule, String servers) {
    static final StoreKind<LogStore> LOG = new StoreKind<>(
            LogStore.class,
            "log",
            "millrace-rocksdb",
            "postgresql://... (millrace-postgres) or foundationdb:FILE (millrace-foundationdb)");

    static final StoreKind<DocumentStore> DOCUMENTS = new StoreKind<>(
            DocumentStore.class,
            "documents",
            "millrace-rocksdb",
            "mongodb://... (millrace-mongodb) or postgresql://... (millrace-postgres)");

    static final StoreKind<SearchStore> SEARCH = new StoreKind<>(
            SearchStore.class, "search", "millrace-lucene", "http://... or https://... (millrace-elasticsearch)");

    /** Returns the opener for an address; for the embedded store, null. */
    @Nullable
    Opener<S> at(String address) {
        return address.equals(Backend.EMBEDDED) ? null : resolve(address);
    }

    Opener<S> embedded() {
        return Backends.find(contract, Backend.EMBEDDED)
                .orElseThrow(() -> Code.INVALID_CONFIGURATION.failure(
                        "`" + setting + "` is embedded, but its module is not on the class path; add dev.millrace:"
                                + embeddedModule + ", or set it to " + servers))
                .at(Backend.EMBEDDED);
    }

    boolean hasEmbedded() {
        return Backends.find(contract, Backend.EMBEDDED).isPresent();
    }

    MillraceException notShared() {
        return Code.INVALID_CONFIGURATION.failure(
                "`" + setting + "` is embedded, and the members of a cluster cannot share that; set it to " + servers);
    }

    private Opener<S> resolve(String address) {
        return Backends.at(contract, address, setting, "embedded (" + embeddedModule + "), " + servers);
    }
}
