package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.source.Following.HEAD;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.MongoNamespace;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.RenameCollectionOptions;
import com.mongodb.client.model.Updates;
import dev.millrace.Millrace;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.mongodb.MongoDb;
import dev.millrace.mongodb.MongoSource;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.RowReader;
import dev.millrace.spi.source.Source;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MongoSourceTest {
    private final String name = Deployments.freshName();
    private final String address = Servers.MONGODB.address();

    @AutoClose
    private final MongoClient client = MongoClients.create(address + "&appName=test");

    private final MongoCollection<Document> products =
            client.getDatabase("millrace").getCollection(name).withWriteConcern(WriteConcern.W1);
    private final MongoSource source =
            MongoDb.source("products", address + "&appName=" + name).collection(name);

    @TempDir
    Path data;

    @Test
    void idsOfEveryKindAreScannedAndFollowed() {
        var object = new ObjectId();
        products.withWriteConcern(WriteConcern.MAJORITY)
                .insertMany(List.of(
                        product("a"), product(7), product(object), product(new Document("x", 1)), product(2.5)));
        try (RowReader rows = source.read()) {
            List<String> keys = new ArrayList<>();
            for (String after = rows.scan(null, 2, row -> keys.add(row.key())); after != null; ) {
                after = rows.scan(after, 2, row -> keys.add(row.key()));
            }
            assertThat(keys).hasSize(5).doesNotHaveDuplicates();
        }
        try (Millrace millrace = following(data, source.omit("secret")).start()) {
            assertThat(documents(millrace, "products"))
                    .hasSize(5)
                    .containsKeys("a", "7", object.toHexString())
                    .allSatisfy((key, document) -> assertThat(document).hasToString("{\"n\":0}"));

            try (ClientSession session = client.startSession()) {
                session.withTransaction(() -> {
                    products.updateMany(session, Filters.empty(), Updates.set("n", 1));
                    return products.deleteOne(session, Filters.eq(7));
                });
            }
            assertThat(documents(millrace, "products"))
                    .hasSize(4)
                    .allSatisfy((key, document) -> assertThat(document).hasToString("{\"n\":1}"));

            products.insertMany(List.of(
                    product(object.toHexString()), product("big").append("text", "x".repeat(1 << 20))));
            assertThat(documents(millrace, "products")).hasSize(3);
            assertThat(millrace.control("products").problems(10))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("big", object.toHexString());
            assertThat(millrace.control("products").verify().found()).isZero();
        }
    }

    @Test
    void aReadAfterTheHeadNeverMissesAWrite() {
        products.insertOne(product("a"));
        try (Millrace millrace = following(data, source).start()) {
            for (int i = 1; i <= Project.size(30, 5_000); i++) {
                products.updateOne(Filters.eq("a"), Updates.set("n", i));
                assertThat(JsonCodec.tree(millrace.view("products")
                                        .after(HEAD)
                                        .get("a")
                                        .orElseThrow())
                                .get("n")
                                .asInt())
                        .isEqualTo(i);
            }
        }
    }

    @Test
    void throughARestartAPauseADropAndARenaming() {
        products.insertMany(List.of(product("a"), product("b")));
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "products")).containsOnlyKeys("a", "b");
        }
        products.deleteOne(Filters.eq("a"));
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "products")).containsOnlyKeys("b");

            millrace.sourceControl("products").pause();
            products.insertOne(product("c"));
            millrace.sourceControl("products").resume();
            assertThat(documents(millrace, "products")).containsOnlyKeys("b", "c");

            products.drop();
            assertThat(documents(millrace, "products")).isEmpty();

            for (String id : List.of("d", "e")) {
                MongoCollection<Document> next = client.getDatabase("millrace").getCollection(name + id);
                next.insertOne(product(id));
                next.renameCollection(
                        new MongoNamespace("millrace", name), new RenameCollectionOptions().dropTarget(true));
                assertThat(documents(millrace, "products")).containsOnlyKeys(id);
            }
        }
    }

    @Test
    void aTokenWhoseHistoryIsLostLeadsToAScan() {
        products.withWriteConcern(WriteConcern.MAJORITY).insertOne(product("a"));
        var owner = new Source.Owner("test", "log", false);
        String token;
        try (Feed feed = source.follow(List.of(source), Map.of(), owner)) {
            token = feed.poll(Set.of()).get("products").token();
        }
        try (Feed feed = source.follow(List.of(source), Map.of("products", token), owner)) {
            assertThat(feed.poll(Set.of()).get("products").isStale()).isFalse();
        }
        client.getDatabase("admin").runCommand(Document.parse("""
                {configureFailPoint: "failCommand", mode: {times: 1}, data: {failCommands: ["aggregate"], errorCode: 286, appName: "%s"}}""".formatted(name)));
        try (Feed feed = source.follow(List.of(source), Map.of("products", token), owner)) {
            assertThat(feed.poll(Set.of()).get("products").isStale()).isTrue();
        }
    }

    @Test
    void aCollectionThatIsNotThereIsRefused() {
        assertThatThrownBy(following(data, source)::start).hasMessageContaining("has no collection " + name);
    }

    private static Document product(Object id) {
        return new Document("_id", id).append("n", 0).append("secret", "s");
    }
}
