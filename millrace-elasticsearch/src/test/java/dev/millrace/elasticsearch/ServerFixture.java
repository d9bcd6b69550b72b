package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.backend.Deployment;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.index.Hits;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.Revision;
import dev.millrace.view.SearchOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test on both servers, with a fresh deployment and a plain client beside it. */
@ParameterizedClass
@EnumSource(
        value = Servers.class,
        names = {"ELASTICSEARCH", "OPENSEARCH"})
abstract class ServerFixture {
    static final String NAME = "orders.1";
    static final Schema SCHEMA = new Schema(List.of(
            Field.keyword("customer.name"),
            Field.text("note"),
            Field.number("paid"),
            Field.date("at"),
            Field.bool("open")));

    @Parameter
    Servers servers;

    final String name = Deployments.freshName();
    final Deployment deployment = Deployments.named(name, "eu", Path.of("unused"));
    final String alias = name + "-eu-orders";
    SearchStore store;

    private final List<SearchStore> opened = new ArrayList<>();
    private SearchServer client;

    @BeforeEach
    void connect() {
        client = Elasticsearch.at(servers.address()).connect();
        store = open(Elasticsearch.at(servers.address()), deployment);
    }

    @AfterEach
    void dropIndexes() {
        opened.forEach(SearchStore::close);
        if (client != null) {
            plain("GET", "/" + name + "*?expand_wildcards=all", null)
                    .fieldNames()
                    .forEachRemaining(index -> plain("DELETE", "/" + index, null));
        }
    }

    SearchStore open(Elasticsearch server, Deployment whose) {
        SearchStore another = server.open(whose);
        opened.add(another);
        return another;
    }

    static IndexDefinition definition(String settings, String mappings) {
        return new IndexDefinition(SCHEMA, new SearchOptions(null, json(settings), json(mappings)));
    }

    /** Creates the live index. */
    SearchIndex create(String settings, String mappings) {
        store.create(NAME, definition(settings, mappings));
        store.alias("Orders", NAME);
        return store.index(NAME, definition(settings, mappings));
    }

    /** Sends a plain client's request, in whose body ' stands for ". */
    JsonNode plain(String method, String path, String body) {
        return client.expect(client.call(method, path, body == null ? null : json(body)));
    }

    List<String> plainSearch(String through, String query) {
        return plain("POST", "/" + through + "/_search", "{'query':" + query + "}")
                .findValuesAsText("_id");
    }

    static Document present(String key, long revision, String body) {
        return new Document(
                key, new Revision(revision), new Position(revision, 0), Document.State.PRESENT, json(body), Json.NULL);
    }

    static Document deleted(String key, long revision) {
        return new Document(
                key, new Revision(revision), new Position(revision, 0), Document.State.DELETED, Json.NULL, Json.NULL);
    }

    static void write(SearchIndex index, Document... documents) {
        index.write(List.of(documents));
        index.refresh();
    }

    static List<String> keys(SearchIndex index, String text) {
        return index.search(text, Query.all().orderBy("__key")).hits().stream()
                .map(Hits.Hit::key)
                .toList();
    }

    static Map<String, IndexedDocument> copies(SearchIndex index, PartitionSet partitions) {
        var copies = new TreeMap<String, IndexedDocument>();
        index.scan(partitions, copy -> copies.put(copy.key(), copy));
        return copies;
    }

    static Json json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
