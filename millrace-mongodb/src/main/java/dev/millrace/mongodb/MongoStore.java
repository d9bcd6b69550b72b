package dev.millrace.mongodb;

import com.mongodb.client.MongoCollection;
import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonDocument;

/**
 * The store of one site. Its own MongoDB collections are named {@code millrace.DEPLOYMENT.SITE.*}, which cannot meet
 * since names hold no dots. Users' collections are named {@code DEPLOYMENT_NAME}, which can, so each name is claimed.
 */
record MongoStore(MongoConnection connection, NameClaims claims, String sitePrefix) implements DocumentStore {

    private static final String TABLES = "documents.";

    static MongoStore open(MongoConnection connection, Deployment deployment) {
        MongoCollection<BsonDocument> names = connection.collection(NameClaims.COLLECTION);
        var claims = new NameClaims(connection, names, deployment.name());
        try {
            // Opening a change stream shows at once whether the server and the user can have one.
            connection.run(() -> names.watch().cursor().close());
            claims.claimDeployment();
            return new MongoStore(connection, claims, "millrace." + deployment.name() + "." + deployment.site() + ".");
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Catalog catalog() {
        return new MongoCatalog(connection, connection.collection(sitePrefix + "catalog"));
    }

    @Override
    public DocumentTable table(String name) {
        return new MongoTable(connection, connection.collection(sitePrefix + TABLES + name));
    }

    @Override
    public Set<String> tables() {
        String tablePrefix = sitePrefix + TABLES;
        return connection.collectionNames("^" + Pattern.quote(tablePrefix)).stream()
                .map(name -> name.substring(tablePrefix.length()))
                .collect(Collectors.toSet());
    }

    @Override
    public void drop(String table) {
        connection.run(() -> connection.collection(sitePrefix + TABLES + table).drop());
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
