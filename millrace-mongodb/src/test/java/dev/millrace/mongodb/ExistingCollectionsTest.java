package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.eq;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Updates;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import dev.millrace.backend.Deployment;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Collections that were there before: another program's, or those of format 1. */
class ExistingCollectionsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String address = Servers.MONGODB.address();
    private final MongoClient client = MongoClients.create(address);
    private final MongoDatabase database = client.getDatabase("millrace");
    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void formatOneIsRaisedAndItsCollectionKeepsItsSpelling() {
        MongoCollection<Document> names = database.getCollection("millrace.names");
        for (String id : List.of("millrace." + deployment.name(), deployment.name() + "_Users")) {
            names.insertOne(new Document("_id", id)
                    .append("deployment", deployment.name())
                    .append("format", 1));
        }
        plain("Users").insertOne(new Document("_id", "old"));

        open(client).collection("users").put(List.of(entry("new", "{}")));

        assertThat(plain("Users").countDocuments()).isEqualTo(2);
        assertThat(names.find(eq("millrace." + deployment.name())).first()).containsEntry("format", 2);
    }

    @Test
    void twoSpellingsAreRefusedUntilOneIsGone() {
        plain("Users").insertOne(new Document("_id", "a"));
        plain("users").insertOne(new Document("_id", "b"));

        assertFails(Code.INVALID_CONFIGURATION, () -> open(client).collection("users"))
                .contains("_Users and", "drop or rename");

        plain("users").drop();
        assertThat(open(client).collection("users").get("a")).isPresent();
    }

    @Test
    void aCollationDoesNotMakeOneKeyOfTwo() {
        CollectionStore users = caseInsensitive(client);
        String tag = users.put(List.of(entry("Ada", "{}"), entry("bob", "{}"), entry("Cy", "{}")))
                .get(0);

        assertThat(users.get("ada")).isEmpty();
        users.delete("ada");
        assertThat(users.deleteIf("ada", tag)).isFalse();
        assertThat(users.putIf(entry("ada", "{}"), tag)).isEmpty();
        Stream.<Runnable>of(
                        () -> users.put(List.of(entry("ada", "{}"))),
                        () -> users.put(List.of(entry("ada", "{\"$a\":1}"))),
                        () -> users.putIf(entry("ada", "{}"), null))
                .forEach(write -> assertFails(Code.INVALID_INPUT, write).contains("collation"));

        assertThat(users.get("Ada").map(StoredEntry::tag)).contains(tag);
        assertThat(keysPageByPage(users)).containsExactly("Ada", "bob", "Cy");
        users.delete("Ada");
        assertThat(users.get("Ada")).isEmpty();
    }

    @Test
    void aConditionNoticesAChangeOfLetterCaseJustBeforeItsWrite() {
        var overtaking = new CommandListener() {
            @Override
            public void commandStarted(CommandStartedEvent event) {
                if (event.getCommandName().equals("delete")) {
                    plain("users").updateOne(eq("a"), Updates.set("name", "ADA"));
                }
            }
        };
        try (MongoClient overtaken =
                MongoClients.create(settings().addCommandListener(overtaking).build())) {
            CollectionStore users = caseInsensitive(overtaken);
            String tag = users.put(List.of(entry("a", "{\"name\":\"ada\"}"))).get(0);

            assertThat(users.deleteIf("a", tag)).isFalse();
        }
    }

    @Test
    void indexesThatTakeLongerThanTheTimeOutAreBuiltWhileTheFeedRuns() {
        plain("users")
                .insertOne(Document.parse("{_id: 'expired', _millrace: {expiresAt: ISODate('2001-01-01T00:00:00Z')}}"));
        try (MongoClient impatient = MongoClients.create(
                        settings().timeout(2, TimeUnit.SECONDS).build());
                ClientSession obstacle = client.startSession()) {
            CollectionStore users = await().atMost(PATIENCE)
                    .ignoreException(MillraceException.class)
                    .until(() -> open(impatient).collection("users"), Objects::nonNull);
            // An index cannot be built until the transaction has ended.
            obstacle.startTransaction();
            plain("users").insertOne(obstacle, new Document("_id", "pending"));

            try (ChangeFeed feed = users.changes(null, () -> {})) {
                assertThat(feed.poll().historyLost()).isTrue();
                assertThat(users.sweep(Instant.now(), 10)).isZero();
                obstacle.abortTransaction();

                await().atMost(PATIENCE)
                        .until(() -> plain("users")
                                        .listIndexes()
                                        .into(new ArrayList<>())
                                        .size()
                                == 3);
                await().atMost(PATIENCE).until(() -> users.sweep(Instant.now(), 10) == 1);
            }
        }
    }

    @Test
    void anAddressThatEndsInAdminUsesTheDefaultDatabase() {
        String admin = address.replaceFirst("(://[^/]*)/[^?]*", "$1/admin");

        try (DocumentStore store = new MongoDocumentsBackend().at(admin).open(deployment)) {
            store.collection("users").put(List.of(entry("a", "{}")));
        }

        assertThat(plain("users").countDocuments()).isOne();
    }

    private CollectionStore caseInsensitive(MongoClient through) {
        Collation collation = Collation.builder()
                .locale("en")
                .collationStrength(CollationStrength.SECONDARY)
                .build();
        database.createCollection(deployment.name() + "_users", new CreateCollectionOptions().collation(collation));
        return open(through).collection("users");
    }

    private static List<String> keysPageByPage(CollectionStore collection) {
        var keys = new ArrayList<String>();
        String cursor = null;
        do {
            CollectionStore.Slice page = collection.scan(cursor, 1, Limits.PAGE_BYTES);
            page.entries().forEach(entry -> keys.add(entry.key()));
            cursor = page.cursor();
        } while (cursor != null && keys.size() < 10);
        return keys;
    }

    private MongoClientSettings.Builder settings() {
        return MongoClientSettings.builder().applyConnectionString(new ConnectionString(address));
    }

    private DocumentStore open(MongoClient through) {
        return MongoDb.documents(through, "millrace").open(deployment);
    }

    private MongoCollection<Document> plain(String name) {
        return database.getCollection(deployment.name() + "_" + name);
    }

    private static NewEntry entry(String key, String document) {
        return new NewEntry(key, Json.parse(document), Instant.EPOCH, null, UUID.randomUUID());
    }
}
