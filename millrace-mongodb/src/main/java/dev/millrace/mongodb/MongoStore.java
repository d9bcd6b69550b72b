package dev.millrace.mongodb;

import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The store of one site. Its own MongoDB collections are named {@code millrace.DEPLOYMENT.SITE.*}, which cannot meet
 * since names hold no dots. Users' collections are named {@code DEPLOYMENT_NAME}, which can, so each name is claimed.
 */
final class MongoStore implements DocumentStore {
    private final MongoConnection connection;
    private final NameClaims claims;
    private final String sitePrefix;
    private final String tablePrefix;

    private MongoStore(MongoConnection connection, Deployment deployment) {
        this.connection = connection;
        this.claims = new NameClaims(connection, deployment.name());
        this.sitePrefix = "millrace." + deployment.name() + "." + deployment.site() + ".";
        this.tablePrefix = sitePrefix + "documents.";
    }

    static MongoStore open(MongoConnection connection, Deployment deployment) {
        var store = new MongoStore(connection, deployment);
        try {
            // Opening a change stream shows at once whether the server and the user can have one.
            connection.run(() -> connection
                    .collection(NameClaims.COLLECTION)
                    .watch()
                    .cursor()
                    .close());
            store.claims.claimDeployment();
            return store;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Catalog catalog() {
        return new MongoCatalog(connection, sitePrefix + "catalog");
    }

    @Override
    public DocumentTable table(String name) {
        return new MongoTable(connection, tablePrefix + name);
    }

    @Override
    public Set<String> tables() {
        return connection.collectionNames("^" + Pattern.quote(tablePrefix)).stream()
                .map(name -> name.substring(tablePrefix.length()))
                .collect(Collectors.toSet());
    }

    @Override
    public void drop(String table) {
        connection.run(() -> connection.collection(tablePrefix + table).drop());
    }

    @Override
    public CollectionStore collection(String name) {
        return new MongoEntries(connection, claims.claimCollection(name), sitePrefix + "feeds");
    }

    @Override
    public void close() {
        connection.close();
    }
}
