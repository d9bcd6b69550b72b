package dev.millrace.elasticsearch;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Revision;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsersMappingsTest extends ServerFixture {
    @Test
    void aRejectedDocumentBlocksNoOtherAndItsOlderRevisionIsNotServed() {
        SearchIndex index = create("{}", "{'properties':{'count':{'type':'integer'}}}");
        write(index, present("a", 1, "{'count':1}"));

        write(index, present("a", 2, "{'count':'secret'}"), present("b", 1, "{'count':1}"));
        write(index, present("a", 1, "{'count':1}"));

        assertThat(keys(index, "")).containsExactly("b");
        assertThat(plainSearch(alias, "{'match_all':{}}")).containsExactly("b");
        assertThat(index.search("nothing", Query.all()).problems()).isEqualTo(1);
        assertThat(index.countRejections()).isEqualTo(1);
        assertThat(index.rejections(10)).singleElement().satisfies(rejection -> {
            assertThat(rejection.key()).isEqualTo("a");
            assertThat(rejection.position()).isEqualTo(new Position(2, 0));
            assertThat(rejection.reason()).contains("count").doesNotContain("secret");
        });
        assertThat(index.rejections("a", 10)).isEmpty();
        assertThat(copies(index, PartitionSet.ALL).get("a"))
                .isEqualTo(new SearchIndex.IndexedDocument("a", new Revision(2), Json.NULL, true, false));

        write(index, present("a", 3, "{'count':3}"));
        assertThat(keys(index, "")).containsExactly("a", "b");
        assertThat(index.countRejections()).isZero();
    }

    @Test
    void aDeletionOutlastsTheServersMemoryOfDeletions() {
        SearchIndex index = create("{'gc_deletes':'0s'}", "{}");
        write(index, deleted("a", 2));
        plain("POST", "/" + alias + "/_forcemerge?max_num_segments=1", null);

        write(index, present("a", 1, "{}"));

        assertThat(keys(index, "")).isEmpty();
    }

    @Test
    void settingsAndMappingsApplyAndConditionsStayExact() {
        SearchIndex index = create(
                "{'index':{'number_of_shards':3,'number_of_replicas':0}}",
                "{'properties':{'note':{'analyzer':'stop'},'paid':{'type':'long'},'customer.name':{'type':'text'}}}");
        write(
                index,
                present("a", 1, "{'note':'blue kettle','paid':1.5,'customer':{'name':'Ada L'}}"),
                present("b", 1, "{'paid':1.25}"),
                present("c", 1, "{}"));

        assertThat(plain("GET", "/" + alias + "/_settings", null).findValuesAsText("number_of_shards"))
                .containsExactly("3");
        assertThat(plainSearch(alias, "{'match':{'customer.name':'ada'}}")).containsExactly("a");
        assertThat(keys(index, "the kettle")).containsExactly("a");
        assertThat(index.search(Search.any("the teapot")).total()).isZero();
        assertThat(index.search(Search.best("the ketle")).total()).isOne();
        assertThat(keys(index, "customer.name:\"Ada L\"")).containsExactly("a");
        assertThat(keys(index, "paid:1.25")).containsExactly("b");
        assertThat(copies(index, PartitionSet.ALL)).hasSize(3);
    }

    @Test
    void settingsAndMappingsThatCannotWorkAreRefusedByName() {
        Map.of(
                        definition("{'shardz':1}", "{}"), "shardz",
                        definition("{}", "{'properties':{'x':{'type':'nonsense'}}}"), "nonsense",
                        definition("{}", "{'properties':{'x':'keyword'}}"), "map x",
                        definition("{}", "{'properties':{'_millrace.key':{'type':'text'}}}"), "_millrace",
                        definition("{}", "{'_source':{'enabled':false}}"), "_source",
                        definition("{'index.translog':{'durability':'ASYNC'}}", "{}"), "translog.durability")
                .forEach((definition, fault) -> assertFails(
                                Code.INVALID_CONFIGURATION, () -> store.create(NAME, definition))
                        .contains(fault));
        assertThat(store.identities()).isEmpty();
    }

    @Test
    void aClosedOrBlockedIndexIsDownAndNoFaultOfTheDocuments() {
        SearchIndex index = create("{}", "{}");
        plain("PUT", "/" + alias + "/_settings", "{'blocks.write':true}");
        assertFails(Code.UNAVAILABLE, () -> write(index, present("a", 1, "{}")));

        plain("PUT", "/" + alias + "/_settings", "{'blocks.write':false}");
        plain("POST", "/" + alias + "/_close", null);
        assertFails(Code.UNAVAILABLE, () -> index.write(List.of(present("a", 1, "{}"))));
        assertFails(Code.UNAVAILABLE, () -> keys(index, ""));
        assertThat(store.identities()).containsOnlyKeys(NAME);
    }
}
