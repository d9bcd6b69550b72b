package dev.millrace.acceptance.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.millrace.acceptance.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/** A deployment's MongoDB collections as the commands that make them, one to a line. */
final class MongoDump {
    private static final JsonWriterSettings EXACT =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

    private MongoDump() {}

    static String dump(Site site) {
        try (MongoClient client = MongoClients.create(site.documents())) {
            MongoDatabase database = database(client, site);
            List<Document> commands = inserts(database, "millrace.names", Filters.eq("deployment", site.name()));
            for (String name : database.listCollectionNames()
                    .filter(Filters.regex("name", site.name()))
                    .into(new TreeSet<>())) {
                commands.add(new Document("createIndexes", name)
                        .append(
                                "indexes",
                                database.getCollection(name).listIndexes().into(new ArrayList<>())));
                commands.addAll(inserts(database, name, Filters.empty()));
            }
            return commands.stream().map(command -> command.toJson(EXACT)).collect(Collectors.joining("\n"));
        }
    }

    static void load(Site site, String commands) {
        try (MongoClient client = MongoClients.create(site.documents())) {
            commands.lines()
                    .forEach(command -> assertThat(database(client, site).runCommand(BsonDocument.parse(command)))
                            .doesNotContainKey("writeErrors"));
        }
    }

    private static List<Document> inserts(MongoDatabase database, String name, Bson filter) {
        return database.getCollection(name, BsonDocument.class)
                .find(filter)
                .map(found -> new Document("insert", name).append("documents", new BsonArray(List.of(found))))
                .into(new ArrayList<>());
    }

    private static MongoDatabase database(MongoClient client, Site site) {
        return client.getDatabase(
                Objects.requireNonNullElse(new ConnectionString(site.documents()).getDatabase(), "millrace"));
    }
}
