package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.eq;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import dev.millrace.backend.Deployment;
import dev.millrace.document.Catalog;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.limit.Limits;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;

/**
 * The store of one site. Its own MongoDB collections are named {@code millrace.DEPLOYMENT.SITE.*}, which cannot meet
 * since names hold no dots. Users' collections are named {@code DEPLOYMENT_NAME}, which can, so each name is claimed.
 */
final class MongoStore implements DocumentStore {
    private static final int FORMAT = 1;
    private static final String CLAIMS = "millrace.names";

    private final Connection connection;
    private final String deployment;
    private final String sitePrefix;
    private final String tablePrefix;

    private MongoStore(Connection connection, Deployment deployment) {
        this.connection = connection;
        this.deployment = deployment.name();
        this.sitePrefix = "millrace." + deployment.name() + "." + deployment.site() + ".";
        this.tablePrefix = sitePrefix + "documents.";
    }

    static MongoStore open(Connection connection, Deployment deployment) {
        var store = new MongoStore(connection, deployment);
        try {
            // Opening a change stream shows at once whether the server and the user can have one.
            connection.run(() -> connection.collection(CLAIMS).watch().cursor().close());
            store.claim("millrace." + deployment.name());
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
        return connection
                .call(() -> connection
                        .database()
                        .listCollectionNames()
                        .filter(Filters.regex("name", "^" + Pattern.quote(tablePrefix)))
                        .into(new ArrayList<>()))
                .stream()
                .map(name -> name.substring(tablePrefix.length()))
                .collect(Collectors.toSet());
    }

    @Override
    public void drop(String table) {
        connection.run(() -> connection.collection(tablePrefix + table).drop());
    }

    @Override
    public CollectionStore collection(String name) {
        String inMongo = deployment + "_" + name;
        claim(inMongo);
        return new MongoEntries(connection, inMongo);
    }

    @Override
    public void close() {
        connection.close();
    }

    private void claim(String name) {
        MongoCollection<BsonDocument> claims = connection.collection(CLAIMS);
        BsonDocument mine = new BsonDocument("_id", new BsonString(name))
                .append("deployment", new BsonString(deployment))
                .append("format", new BsonInt32(FORMAT));
        BsonDocument held = connection.call(() -> {
            BsonDocument found;
            do {
                found = claims.find(eq(name)).first();
            } while (found == null && !Errors.inserts(() -> claims.insertOne(mine)));
            return Objects.requireNonNullElse(found, mine);
        });
        Limits.checkFormat(
                "documents: " + name + " in MongoDB", held.getNumber("format").intValue(), FORMAT);
        String owner = held.getString("deployment").getValue();
        if (!owner.equals(deployment)) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "documents: the MongoDB collection " + name + " belongs to deployment " + owner
                            + "; rename this collection, or give deployment " + deployment + " another database");
        }
    }
}
