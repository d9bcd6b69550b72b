package dev.millrace.acceptance.collection;

import static com.mongodb.client.model.Filters.eq;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.UpdateOptions;
import dev.millrace.testsupport.Servers;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;

class MongoSitesTest extends SitesContract {
    private final String address = Servers.MONGODB.address();
    private final MongoClient client = MongoClients.create(address);
    private final MongoCollection<Document> plain = client.getDatabase(
                    Objects.requireNonNullElse(new ConnectionString(address).getDatabase(), "millrace"))
            .getCollection(name + "_items");

    @AfterAll
    void closeClient() {
        client.close();
    }

    @Override
    String addressOf(String site) {
        return address + (address.contains("?") ? "&" : "?") + "appName=" + name + site;
    }

    @Override
    void writeDirectly(String key, Item item) {
        if (item == null) {
            plain.deleteOne(eq(key));
            return;
        }
        Document members = new Document("tenant", item.tenant()).append("n", item.n());
        if (item.n() % 2 == 0) {
            plain.updateOne(eq(key), new Document("$set", members), new UpdateOptions().upsert(true));
        } else {
            plain.replaceOne(eq(key), members, new ReplaceOptions().upsert(true));
        }
    }

    @Override
    Map<String, Item> readDirectly() {
        var all = new HashMap<String, Item>();
        plain.find()
                .forEach(found ->
                        all.put(found.getString("_id"), new Item(found.getString("tenant"), found.getInteger("n"))));
        return all;
    }

    @Override
    void dropDirectly() {
        plain.drop();
    }

    @Override
    void unheardInTheWest(Runnable changes) {
        int internalError = 1;
        int historyLost = 286;
        failWesternFeed("'alwaysOn'", internalError);
        try {
            eventually(() -> assertThat(west.health().reasons())
                    .singleElement()
                    .asString()
                    .contains("items", "MongoDB"));
            changes.run();
        } finally {
            failWesternFeed("{times: 1}", historyLost);
        }
    }

    private void failWesternFeed(String mode, int code) {
        client.getDatabase("admin").runCommand(Document.parse("""
                {configureFailPoint: "failCommand", mode: %s,
                 data: {failCommands: ["aggregate", "getMore"], errorCode: %d, appName: "%swest"}}
                """.formatted(mode, code, name)));
    }
}
