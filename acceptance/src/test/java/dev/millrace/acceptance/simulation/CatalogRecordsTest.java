package dev.millrace.acceptance.simulation;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Catalog;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Search;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.view.Part;
import dev.millrace.view.Revision;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.ViewStatus;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog's records as earlier and later releases leave them. */
class CatalogRecordsTest {
    private static final String VIEW = "view/accounts";
    private static final String CHECKPOINT = "checkpoint/view.accounts.1";

    private final World world = new World(1);
    private final Ledger ledger = new Ledger(world.log);
    private final Catalog catalog = world.documents.catalog();

    @Test
    void whatALaterReleaseAddsIsKeptThroughEveryChangeAndGoesWithWhatHeldIt() {
        SimulatedMember member = world.start(Ledger.view(1));
        world.settle();
        List<String> objects = List.of("/1", "/1/generations/1", "/1/definitions/1/fields/sum", "/1/controls/GRID");
        objects.forEach(object -> edit(VIEW, record -> ((ObjectNode) record.at(object)).put("novel", 7)));
        edit(CHECKPOINT, record -> ((ObjectNode) record.get(1)).put("novel", 7));

        ledger.append("account-1", new Ledger.Deposited(1));
        member.control().throttle(Part.GRID, 1_000);
        member.views().apply(Ledger.view(2));
        world.settle();
        member.control().rollback();
        world.settle();

        assertThat(member.control().status().generation()).isOne();
        assertThat(objects).allMatch(object -> read(VIEW).at(object + "/novel").asInt() == 7);
        assertThat(read(CHECKPOINT).at("/1/novel").asInt()).isEqualTo(7);

        member.control().drop();
        assertThat(read(VIEW).findValues("novel")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {VIEW, CHECKPOINT})
    void aRecordOfALaterVersionIsRefusedAndLeftAlone(String name) {
        SimulatedMember member = world.start(Ledger.view(1));
        world.settle();
        member.kill();
        edit(name, record -> ((ArrayNode) record).set(0, Records.VERSION + 1));
        JsonNode before = read(name);

        assertFails(Code.NEWER_FORMAT, () -> world.start(Ledger.view(1))).contains(name);
        assertThat(read(name)).isEqualTo(before);
    }

    @Test
    void aMigrationThatIsKilledAtAnyCallIsFinishedByTheNextStart() {
        int fatal = 0;
        for (boolean wasKilled = true; wasKilled; fatal++) {
            wasKilled = new CatalogRecordsTest().migrateWithAKillAt(fatal);
        }
        assertThat(fatal).isGreaterThan(5);
    }

    @Test
    void anIndexOfFormat1ServesAllButDatesUntilANewOneIsFilled() {
        SimulatedMember member = startOnFormat1WithDates();

        assertThat(member.control().status().generation()).isOne();
        assertThat(member.reader(Position.START).search("kettle").total()).isZero();
        assertFails(
                        Code.INDEX_MISSING,
                        () -> member.reader(Position.START).search(Search.of("").orderBy("sum")))
                .contains("dates");

        member.control().resume(Part.BUILD);
        world.settle();

        assertThat(member.control().status().generation()).isEqualTo(2);
        assertThat(member.control().status().previous()).isNull();
        assertThat(member.reader(Position.START)
                        .search(Search.of("").orderBy("sum"))
                        .total())
                .isZero();
        assertThat(world.documents.tables()).containsExactly("view.accounts.1");
        assertThat(world.search.identities()).containsOnlyKeys("accounts.2");
        new Checks(world, ledger).assertSearchIsComplete(member, world.log.head());
    }

    @Test
    void theReindexOfAnOlderLayoutGivesWayToARebuildThatMustNotKeepDatesWaiting() {
        SimulatedMember member = startOnFormat1WithDates();

        member.control().rebuild();
        world.settle();

        assertThat(member.control().status().building().kind()).isEqualTo(ViewStatus.Kind.REBUILD);
        assertThat(member.reader(Position.START)
                        .search(Search.of("").orderBy("sum"))
                        .total())
                .isZero();
    }

    private SimulatedMember startOnFormat1WithDates() {
        storeInFormat1("DATE");
        edit(VIEW, record -> record.withObject("/controls").putArray("paused").add("BUILD"));
        SimulatedMember member = world.start();
        member.views().apply(Ledger.view(1, Field.date("sum")));
        world.settle();
        return member;
    }

    @Test
    void aDefinitionOfFormat1TakesTheShapeThatItIsFirstDeclaredWith() {
        storeInFormat1("NUMBER");
        world.start(Ledger.view(1));

        assertThat(read(VIEW).at("/1/definitions/1/shape").toString()).contains("sum", "version");
    }

    private boolean migrateWithAKillAt(int fatal) {
        storeInFormat1("NUMBER");
        var remaining = new AtomicInteger(fatal);
        world.atCall = (member, call) -> {
            if (call.matches(".*\\.(compareAndSet|replace|write.*)") && remaining.getAndDecrement() == 0) {
                member.kill();
            }
        };
        try {
            world.start(Ledger.view(1));
            world.settle();
        } catch (MillraceException killedInItsStart) {
            assertThat(world.members).isEmpty();
        }
        boolean wasKilled = world.members.isEmpty();
        world.atCall = (member, call) -> {};
        SimulatedMember member = world.start(Ledger.view(1));
        world.settle();

        new Checks(world, ledger).assertSettled();
        assertThat(world.documents.tables()).containsExactly("view.accounts.1");
        assertThat(member.control().status().throttles()).containsEntry(Part.BUILD, 50.0);
        // Release 0.1.0 cannot read an array, which is what stops a process of it that still runs.
        assertThat(catalog.list("").keySet()).allMatch(name -> read(name).isArray());
        return wasKilled;
    }

    private void storeInFormat1(String fieldType) {
        Position position = ledger.append("account-1", new Ledger.Closed());
        List<Document> documents = List.of(
                new Document("account-1", new Revision(1), position, Document.State.DELETED, Json.NULL, Json.NULL));
        var definition =
                new IndexDefinition(BoundView.of(Ledger.view(1)).outline().schema(), SearchOptions.DEFAULT, 1);
        String identity = world.search.create("accounts.1", definition);
        world.documents.table("view.accounts.1").put(documents);
        world.search.index("accounts.1", definition).write(documents);
        String outline = """
                {"name": "accounts", "version": 1,
                 "filter": {"streamPrefix": "account-", "types": ["Closed", "Garbled", "Deposited", "Audited"]},
                 "schema": {"fields": [{"name": "sum", "type": "%s", "hasIndex": false}]},
                 "search": {"rate": null, "settings": {}, "mappings": {}}, "manualSwitch": false, "source": null}""".formatted(fieldType);
        catalog.compareAndSet(VIEW, Catalog.ABSENT, Json.parse("""
                {"name": "accounts", "lastNumber": 1, "rollbacks": 0, "highest": %s,
                 "live": {"number": 1, "outline": %<s, "documents": "view.accounts.1", "grid": "view.accounts.1",
                          "floor": "0000000000000000", "indexIdentity": "%s"},
                 "building": null, "previous": null, "controls": {"paused": [], "throttles": {"BUILD": 50.0}}}
                """.formatted(outline, identity)));
        Json progress = Json.parse("""
                {"log": "%s", "spans": [{"partitions": %s, "checkpoint": {"position": "%s", "eventId": "%s"}}]}
                """.formatted(
                        world.logStore.id(),
                        Json.of(PartitionSet.ALL.toBytes()),
                        position,
                        world.log.last("account-1").orElseThrow().id()));
        catalog.compareAndSet(CHECKPOINT, Catalog.ABSENT, progress);
        catalog.compareAndSet("checkpoint/index.accounts.1", Catalog.ABSENT, progress);
    }

    private JsonNode read(String name) {
        return JsonCodec.tree(catalog.get(name).orElseThrow().value());
    }

    private void edit(String name, Consumer<JsonNode> change) {
        JsonNode record = read(name);
        change.accept(record);
        catalog.compareAndSet(name, catalog.get(name).orElseThrow().stamp(), Json.of(record));
    }
}
