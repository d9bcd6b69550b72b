package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.eq;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import com.mongodb.client.model.Updates;
import dev.millrace.backend.Deployment;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.document.StoredEntry;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A collection is ordinary BSON, which a plain driver reads and writes beside Millrace. */
class OtherProgramsTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
    private static final String OBJECT_ID = "507f1f77bcf86cd799439011";
    private static final String UUID_TEXT = "123e4567-e89b-12d3-a456-426614174000";

    private final MongoClient client = MongoClients.create(Servers.MONGODB.address());
    private final Deployment deployment = Deployments.fresh(Path.of("unused"));
    private final DocumentStore store = MongoDb.documents(client, "millrace").open(deployment);
    private final CollectionStore requests = store.collection("requests");
    private final MongoCollection<BsonDocument> plain =
            client.getDatabase("millrace").getCollection(deployment.name() + "_requests", BsonDocument.class);

    @AfterEach
    void closingTheStoreLeavesTheClientOpen() {
        store.close();
        plain.drop();
        client.close();
    }

    @Test
    void membersLieAtTheTopLevelAsPlainTypes() {
        NewEntry entry = new NewEntry(
                "a",
                Json.parse("{\"i\":1,\"l\":5000000000,\"d\":19.99,\"exact\":1.10,\"o\":{\"a\":[null]}}"),
                NOON,
                NOON.plusSeconds(60),
                UUID.fromString(UUID_TEXT));

        requests.put(List.of(entry));

        assertThat(plain.find().first()).isEqualTo(BsonDocument.parse("""
                {_id: "a", i: 1, l: 5000000000, d: 19.99, exact: NumberDecimal("1.10"), o: {a: [null]}, _millrace: {
                 write: "%s", writtenAt: ISODate("2030-01-01T12:00:00Z"), expiresAt: ISODate("2030-01-01T12:01:00Z")}}
                """.formatted(UUID_TEXT)));
    }

    @Test
    void foreignTypesReadAsPlainJson() {
        plain.insertOne(BsonDocument.parse("""
                {_id: "a", owner: ObjectId("%s"), at: ISODate("2030-01-01T12:00:00.250Z"), price: NumberDecimal("12.50"),
                 big: NumberLong("9007199254740993"), odd: [NaN, NumberDecimal("Infinity"), undefined, MinKey],
                 bytes: BinData(0, "AQID"), id: UUID("%s"), like: /^a/i, seen: Timestamp(60, 1), _millrace: "not ours"}
                """.formatted(OBJECT_ID, UUID_TEXT)));

        StoredEntry entry = requests.get("a").orElseThrow();

        assertThat(entry.expiresAt()).isNull();
        assertThat(entry.document()).isEqualTo(Json.parse("""
                {"owner":"%s","at":"2030-01-01T12:00:00.250Z","price":12.50,"big":9007199254740993,
                 "odd":["NaN","Infinity",null,null],"bytes":"AQID","id":"%s","like":"/^a/i","seen":"1970-01-01T00:01:00Z"}
                """.formatted(OBJECT_ID, UUID_TEXT)));
    }

    @Test
    void anIdOfAnyTypeIsAKeyThatCanBeScannedReplacedAndDeleted() {
        Map<String, String> idsByKey = Map.of(
                "text",
                "'text'",
                OBJECT_ID,
                "ObjectId('" + OBJECT_ID + "')",
                UUID_TEXT,
                "UUID('" + UUID_TEXT + "')",
                "42",
                "42",
                "7",
                "7.0",
                "{\"_id\": {\"shop\": 1}}",
                "{shop: 1}");
        idsByKey.values().forEach(id -> plain.insertOne(BsonDocument.parse("{_id: " + id + ", n: 1}")));
        List<BsonValue> ids = plain.distinct("_id", BsonValue.class).into(new ArrayList<>());

        var scanned = new ArrayList<StoredEntry>();
        String cursor = null;
        do {
            CollectionStore.Slice slice = requests.scan(cursor, 1, Limits.PAGE_BYTES);
            scanned.addAll(slice.entries());
            cursor = slice.cursor();
        } while (cursor != null);

        assertThat(scanned).extracting(StoredEntry::key).containsExactlyInAnyOrderElementsOf(idsByKey.keySet());
        for (StoredEntry found : scanned) {
            assertThat(requests.putIf(entry(found.key(), "{}"), null)).isEmpty();
            assertThat(requests.putIf(entry(found.key(), "{}"), found.tag())).isPresent();
            String tag = requests.put(List.of(entry(found.key(), "{}"))).get(0);
            assertThat(requests.get(found.key()).map(StoredEntry::tag)).contains(tag);
        }
        assertThat(plain.distinct("_id", BsonValue.class)).containsExactlyInAnyOrderElementsOf(ids);
        idsByKey.keySet().forEach(requests::delete);
        assertThat(plain.countDocuments()).isZero();
    }

    @Test
    void aForeignUpdateAltersTheTag() {
        String tag = requests.put(List.of(entry("a", "{\"n\":1}"))).get(0);

        plain.updateOne(eq("a"), Updates.inc("n", 1));

        assertThat(requests.putIf(entry("a", "{}"), tag)).isEmpty();
        assertThat(requests.deleteIf("a", tag)).isFalse();
        assertThat(requests.get("a").orElseThrow().document()).isEqualTo(Json.parse("{\"n\":2}"));
    }

    @Test
    void anotherProgramsUniqueIndexRefusesADocumentWithoutQuotingIt() {
        plain.createIndex(Indexes.ascending("email"), new IndexOptions().unique(true));
        requests.put(List.of(entry("a", "{\"email\":\"secret\"}")));

        assertFails(Code.INVALID_INPUT, () -> requests.putIf(entry("b", "{\"email\":\"secret\"}"), null))
                .contains("unique index")
                .doesNotContain("secret");
    }

    @Test
    void aFeedGoesOnFromItsTokenUntilTheCollectionIsDropped() {
        String token;
        try (ChangeFeed first = requests.changes(null, () -> {})) {
            token = first.poll().token();
        }
        plain.insertOne(BsonDocument.parse("{_id: ObjectId('" + OBJECT_ID + "')}"));

        try (ChangeFeed second = requests.changes(token, () -> {})) {
            assertThat(news(second)).extracting(ChangeFeed.Changes::keys).isEqualTo(Set.of(OBJECT_ID));
            plain.drop();
            assertThat(news(second).historyLost()).isTrue();
            plain.insertOne(BsonDocument.parse("{_id: 'after'}"));
            assertThat(news(second).keys()).containsExactly("after");
        }
    }

    @Test
    void anOperatorsOwnTtlIndexDoesNotStopTheFeed() {
        plain.createIndex(
                Indexes.ascending("_millrace.expiresAt"), new IndexOptions().expireAfter(0L, TimeUnit.SECONDS));

        try (ChangeFeed feed = requests.changes(null, () -> {})) {
            assertThat(feed.poll().historyLost()).isTrue();
        }
    }

    @Test
    void aFeedThatResumesOnADatabaseThatWasPutBackHasLostItsHistory() {
        MongoCollection<BsonDocument> counters = client.getDatabase("millrace")
                .getCollection("millrace." + deployment.name() + ".main.feeds", BsonDocument.class);
        String token;
        BsonDocument older;
        try (ChangeFeed feed = requests.changes(null, () -> {})) {
            feed.poll();
            older = counters.find().first();
            plain.insertOne(BsonDocument.parse("{_id: 'lost'}"));
            token = news(feed).token();
        }
        counters.replaceOne(new BsonDocument(), older);

        try (ChangeFeed feed = requests.changes(token, () -> {})) {
            assertThat(feed.poll().historyLost()).isTrue();
        }
    }

    @Test
    void aMadeUpCursorIsRefused() {
        for (String cursor : List.of("", "[]", "{\"a\":1}", "{\"_id\":{\"$oid\":\"x\"}}")) {
            assertFails(Code.INVALID_QUERY, () -> requests.scan(cursor, 1, 1));
        }
    }

    private static ChangeFeed.Changes news(ChangeFeed feed) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        feed::poll,
                        changes -> changes.historyLost() || !changes.keys().isEmpty());
    }

    private static NewEntry entry(String key, String document) {
        return new NewEntry(key, Json.parse(document), NOON, null, UUID.randomUUID());
    }
}
