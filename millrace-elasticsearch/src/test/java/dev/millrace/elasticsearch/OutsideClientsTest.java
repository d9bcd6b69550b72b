package dev.millrace.elasticsearch;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.Deployments;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutsideClientsTest extends ServerFixture {
    private static final String ALL = "{'match_all':{}}";

    @Test
    void aPlainClientSeesTheDocumentsByTheirOwnNamesAndNoTombstones() {
        write(
                create("{}", "{}"),
                present(
                        "a",
                        1,
                        "{'customer':{'name':'Ada L'},'note':'Blue kettle','paid':10,'at':'2024-03-01 10:00:00.12Z','open':true,'x':[1]}"),
                present("b", 1, "{'customer':'none','paid':'9.5','at':'soon','_id':1,'x':2}"),
                deleted("c", 1));

        assertThat(plainSearch(alias, ALL)).containsExactlyInAnyOrder("a", "b");
        assertThat(List.of(
                        "{'term':{'customer.name':'Ada L'}}",
                        "{'match':{'note':'blue'}}",
                        "{'range':{'paid':{'gt':9.75}}}",
                        "{'range':{'at':{'gte':'2024-03-01','lt':'now'}}}",
                        "{'term':{'open':true}}"))
                .allSatisfy(
                        query -> assertThat(plainSearch(alias, query)).as(query).containsExactly("a"));
        assertThat(plain("GET", "/" + alias + "/_source/a", null).at("/x/0").asInt())
                .isEqualTo(1);
        assertThat(plain("GET", "/" + alias + "/_source/b", null).at("/x").asInt())
                .isEqualTo(2);
        assertThat(plain("GET", "/_cluster/health/" + alias, null)
                        .path("status")
                        .asText())
                .isEqualTo("green");
    }

    @Test
    void aPlainClientFindsATimeThatNamesItsZone() {
        write(create("{}", "{}"), present("a", 1, "{'at':'2024-03-30T12:00:00.5+01:00[Europe/Paris]'}"));

        assertThat(plainSearch(alias, "{'range':{'at':{'gte':'2024-03-30T11:00:00Z','lt':'2024-03-30T11:00:01Z'}}}"))
                .containsExactly("a");
    }

    @Test
    void aPlainClientDoesNotFindSecondsIn1970() {
        write(
                create("{}", "{}"),
                present("seconds", 1, "{'at':[1710000000,'20240320',1710000000.5]}"),
                present("millis", 1, "{'at':1710000000000}"));

        assertThat(plainSearch(alias, "{'exists':{'field':'at'}}")).containsExactly("millis");
    }

    @Test
    void theAliasMovesAndIsMended() {
        write(create("{}", "{}"), present("old", 1, "{}"));
        store.create("orders.2", definition("{}", "{}"));
        write(store.index("orders.2", definition("{}", "{}")), present("new", 1, "{}"), deleted("gone", 1));

        store.alias("orders", "orders.2");
        assertThat(plainSearch(alias, ALL)).containsExactly("new");

        plain("PUT", "/" + name + ".eu.orders.1," + name + ".eu.orders.2/_alias/" + alias, null);
        store.alias("orders", "orders.2");
        assertFails(Code.INDEX_MISSING, () -> store.alias("orders", "orders.3"));
        assertThat(plainSearch(alias, ALL)).containsExactly("new");
    }

    @Test
    void sitesWhoseHyphenatedNamesCoincideNeverMeet() {
        SearchStore first =
                open(Elasticsearch.at(servers.address()), Deployments.named(name + "-eu", "west", deployment.data()));
        SearchStore second =
                open(Elasticsearch.at(servers.address()), Deployments.named(name, "eu-west", deployment.data()));
        first.create(NAME, definition("{}", "{}"));
        first.alias("orders", NAME);
        write(first.index(NAME, definition("{}", "{}")), present("first", 1, "{}"));

        assertThat(second.identities()).isEmpty();
        assertThat(store.identities()).isEmpty();
        second.create(NAME, definition("{}", "{}"));
        assertFails(Code.INVALID_CONFIGURATION, () -> second.alias("orders", NAME))
                .contains("another deployment or site");
        second.drop(NAME);
        assertThat(plainSearch(name + "-eu-west-orders", ALL)).containsExactly("first");
    }

    @Test
    void whatAPlainClientChangedRemovedOrAddedIsFoundAndRepaired() {
        SearchIndex index = create("{}", "{}");
        List<Document> documents = List.of(
                present("changed", 3, "{'paid':1}"),
                present("awkward", 3, "{'paid':1,'':1}"),
                present("replaced", 3, "{'paid':1}"),
                present("removed", 3, "{'paid':1}"),
                deleted("revived", 3),
                present("sound", 3, "{'paid':1}"));
        write(index, documents.toArray(Document[]::new));
        String copied = plain("GET", "/" + alias + "/_source/sound", null).toString();
        plain("POST", "/" + alias + "/_update/changed", "{'doc':{'paid':2}}");
        plain("POST", "/" + alias + "/_update/awkward", "{'doc':{'paid':2}}");
        for (String key : List.of("replaced", "revived", "added")) {
            plain("PUT", "/" + alias + "/_doc/" + key, "{ 'paid' : 2 }");
        }
        plain("PUT", "/" + alias + "/_doc/copied", copied);
        plain("DELETE", "/" + alias + "/_doc/removed?refresh=true", null);

        Map<String, IndexedDocument> seen = copies(index, PartitionSet.ALL);
        assertThat(seen.values().stream().filter(IndexedDocument::tampered).map(IndexedDocument::key))
                .containsExactly("added", "awkward", "changed", "copied", "replaced", "revived");
        assertThat(seen).doesNotContainKey("removed");
        assertThat(seen.get("changed").body()).isEqualTo(json("{'paid':2}"));
        assertThat(copies(index, PartitionSet.of(Partitions.of("copied")))).containsKey("copied");

        documents.forEach(document -> assertThat(index.repair(
                        document.key(),
                        seen.containsKey(document.key())
                                ? seen.get(document.key()).revision()
                                : null,
                        document))
                .isTrue());
        List.of("added", "copied")
                .forEach(key -> assertThat(index.repair(key, seen.get(key).revision(), null))
                        .isTrue());
        index.refresh();
        assertThat(copies(index, PartitionSet.ALL).values())
                .containsExactlyInAnyOrderElementsOf(documents.stream()
                        .map(document ->
                                new IndexedDocument(document.key(), document.revision(), document.body(), false, false))
                        .toList());

        write(
                index,
                present("added", 1, "{'paid':4}"),
                present("changed", 4, "{'paid':4}"),
                present("removed", 4, "{'paid':4}"));
        assertThat(keys(index, "paid:4")).containsExactly("added", "changed", "removed");
    }

    @Test
    void aPlainClientsWriteDoesNotKeepTheNextRevisionOutUnlessItsVersionIsTooHighToRepair() {
        SearchIndex index = create("{}", "{}");
        write(index, present("a", 1, "{}"), present("b", 1, "{}"));
        plain("PUT", "/" + alias + "/_doc/a", "{}");
        plain("PUT", "/" + alias + "/_doc/b?version_type=external&version=" + Long.MAX_VALUE, "{}");

        write(index, present("a", 2, "{'paid':2}"));

        assertThat(keys(index, "paid:2")).containsExactly("a");
        assertThat(index.repair("b", copies(index, PartitionSet.ALL).get("b").revision(), present("b", 1, "{}")))
                .isFalse();
        plain("DELETE", "/" + alias + "/_doc/b?version_type=external_gte&version=" + Long.MAX_VALUE, null);
        assertThat(index.repair("b", null, present("b", 1, "{}"))).isFalse();
    }

    @Test
    void anIndexThatIsRestoredFromASnapshotIsNoLongerTheSame() {
        assumeFalse(
                plain("GET", "/_nodes/settings", null).findPath("repo").isMissingNode(), "the server has no path.repo");
        write(create("{}", "{}"), present("a", 1, "{}"));
        String identity = store.identities().get(NAME);
        String index = name + ".eu." + NAME;
        String snapshots = "/_snapshot/" + name;
        plain("PUT", snapshots, "{'type':'fs','settings':{'location':'" + name + "'}}");
        try {
            plain("PUT", snapshots + "/old?wait_for_completion=true", "{'indices':'" + index + "'}");
            plain("POST", "/" + index + "/_close", null);
            assertThat(store.identities()).containsEntry(NAME, identity);

            plain("POST", snapshots + "/old/_restore?wait_for_completion=true", null);

            assertThat(store.identities().get(NAME)).isNotNull().isNotEqualTo(identity);
        } finally {
            plain("DELETE", snapshots, null);
        }
    }

    @Test
    void aNewerFormatIsRefused() {
        create("{}", "{}");
        plain("PUT", "/" + alias + "/_mapping", "{'_meta':{'millrace':{'format':3}}}");

        assertFails(Code.NEWER_FORMAT, () -> open(Elasticsearch.at(servers.address()), deployment));
    }

    @Test
    void aStringIsNotSpeltOutAgainAsItsOwnTerm() {
        SearchIndex index = create("{}", "{}");
        write(index, present("a", 1, "{'customer':{'name':'Ada L'},'note':'Blue kettle'}"));

        assertThat(plain("GET", "/" + alias + "/_source/a", null)
                        .get(SourceFormat.OWN)
                        .fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("key", "version", "words", "w1");
        assertThat(index.search("", Query.where("customer.name = 'Ada L' AND note = 'Blue kettle'"))
                        .total())
                .isOne();
    }
}
