package dev.millrace.acceptance;

import dev.millrace.backend.Backend;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;

/** Combinations of back ends, which between them use every one. */
public enum Stack {
    EMBEDDED(null, null, null),
    POSTGRES_ELASTICSEARCH(Servers.POSTGRES, Servers.POSTGRES, Servers.ELASTICSEARCH),
    MONGODB_OPENSEARCH(Servers.POSTGRES, Servers.MONGODB, Servers.OPENSEARCH),
    FOUNDATIONDB(Servers.FOUNDATIONDB, Servers.POSTGRES, null);

    private final Servers log;
    private final Servers documents;
    private final Servers search;

    Stack(Servers log, Servers documents, Servers search) {
        this.log = log;
        this.documents = documents;
        this.search = search;
    }

    /** Returns a fresh deployment on these back ends, or skips the test if a server is not there. */
    public Site fresh() {
        return new Site(Deployments.freshName(), address(log), address(documents), address(search));
    }

    private static String address(Servers server) {
        return server == null ? Backend.EMBEDDED : server.address();
    }
}
