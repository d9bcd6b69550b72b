package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.view.Revision;
import dev.millrace.view.SearchOptions;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test of a search store a fresh deployment, and drops its indexes afterwards. */
abstract class IndexFixture {
    static final String NAME = "things.1";
    static final Schema SCHEMA = new Schema(List.of(
            Field.keyword("tag"),
            Field.text("note"),
            Field.number("size"),
            Field.bool("open"),
            Field.date("at"),
            Field.keyword("owner.name")));

    Deployment deployment;
    SearchStore store;

    /** Returns the opener under test. Opened twice for one deployment, one after the other, it gives the same indexes. */
    protected abstract Opener<SearchStore> opener();

    @BeforeEach
    final void openStore(@TempDir Path data) {
        String name = "t" + UUID.randomUUID().toString().substring(0, 13);
        deployment = new Deployment(name, "main", data, InstantSource.system(), new SimpleMeterRegistry());
        store = opener().open(deployment);
    }

    @AfterEach
    final void dropIndexes() {
        if (store != null) {
            try (SearchStore used = store) {
                used.identities().keySet().forEach(used::drop);
            }
        }
    }

    static IndexDefinition definition(Schema schema) {
        return new IndexDefinition(schema, SearchOptions.DEFAULT);
    }

    /** Creates the index, and makes these documents visible in it. */
    final SearchIndex indexOf(Schema schema, List<Document> documents) {
        return indexOf(definition(schema), documents);
    }

    final SearchIndex indexOf(IndexDefinition definition, List<Document> documents) {
        store.create(NAME, definition);
        SearchIndex index = store.index(NAME, definition);
        index.write(documents);
        index.refresh();
        return index;
    }

    /** Does the same for bodies, in which ' stands for ", under the keys a, b, c and so on. */
    final SearchIndex indexOf(String... bodies) {
        return indexOf(SearchOptions.DEFAULT, bodies);
    }

    final SearchIndex indexOf(SearchOptions options, String... bodies) {
        return indexOf(
                new IndexDefinition(SCHEMA, options),
                IntStream.range(0, bodies.length)
                        .mapToObj(number -> present(Character.toString('a' + number), 1, bodies[number]))
                        .toList());
    }

    /** Does the same for documents that have only a note. */
    final SearchIndex indexOfNotes(SearchOptions options, String... notes) {
        return indexOf(
                new IndexDefinition(SCHEMA, options),
                IntStream.range(0, notes.length)
                        .mapToObj(number -> note(Character.toString('a' + number), 1, notes[number]))
                        .toList());
    }

    static Document note(String key, long revision, String note) {
        return present(key, revision, Json.of(Map.of("note", note)));
    }

    static Document present(String key, long revision, String body) {
        return present(key, revision, Json.parse(body.replace('\'', '"')));
    }

    static Document present(String key, long revision, Json body) {
        return document(key, revision, Document.State.PRESENT, body);
    }

    static Document document(String key, long revision, Document.State state, Json body) {
        return new Document(key, new Revision(revision), new Position(revision, 0), state, body, Json.NULL);
    }

    static void write(SearchIndex index, Document... documents) {
        index.write(List.of(documents));
        index.refresh();
    }

    /** Returns the keys of all hits, having checked that each page gives the exact total and only the last no cursor. */
    static List<String> keys(SearchIndex index, String text, Query query) {
        return keys(cursor -> index.search(text, query.cursor(cursor)), query);
    }

    static List<String> keys(SearchIndex index, Search search) {
        return keys(cursor -> index.search(search.cursor(cursor)), search);
    }

    private static List<String> keys(Function<@Nullable String, Hits<Json>> pages, Object query) {
        var keys = new ArrayList<String>();
        var totals = new HashSet<Long>();
        String cursor = null;
        do {
            Hits<Json> page = pages.apply(cursor);
            assertThat(page.shifted()).as("a shift with no write").isFalse();
            assertThat(cursor == null || !page.hits().isEmpty())
                    .as("a cursor leads to hits")
                    .isTrue();
            page.hits().forEach(hit -> keys.add(hit.key()));
            assertThat((long) keys.size()).as("hits for %s", query).isLessThanOrEqualTo(page.total());
            totals.add(page.total());
            cursor = page.cursor();
        } while (cursor != null);
        assertThat(totals).as("totals for %s", query).containsExactly((long) keys.size());
        return keys;
    }

    /** Returns the keys that a text finds, sorted and joined. */
    static String found(SearchIndex index, String text) {
        return keys(index, text, Query.all()).stream().sorted().collect(Collectors.joining());
    }

    static String found(SearchIndex index, Search search) {
        return keys(index, search).stream().sorted().collect(Collectors.joining());
    }

    /** Returns the keys that a search finds, joined in the order of its hits. */
    static String ranked(SearchIndex index, Search search) {
        return String.join("", keys(index, search));
    }

    static Map<String, IndexedDocument> copies(SearchIndex index, PartitionSet partitions) {
        var copies = new HashMap<String, IndexedDocument>();
        index.scan(partitions, copy -> assertThat(copies.put(copy.key(), copy)).isNull());
        return copies;
    }

    static void assertFails(Code code, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
