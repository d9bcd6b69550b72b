package dev.millrace.lucene;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.view.Revision;
import dev.millrace.view.SearchOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LuceneStoreTest {
    private interface Hook {
        void run() throws IOException;
    }

    private static final String NAME = "things.1";
    private static final IndexDefinition DEFINITION =
            new IndexDefinition(new Schema(List.of(Field.text("note"))), SearchOptions.DEFAULT);

    @TempDir
    Path root;

    private volatile Hook beforeCreating = () -> {};
    private volatile Hook beforeSyncing = () -> {};
    private SearchStore store;
    private SearchIndex index;

    @BeforeEach
    void open() {
        store = new LuceneStore(root, path -> new FilterDirectory(new MMapDirectory(path)) {
            @Override
            public IndexOutput createOutput(String name, IOContext context) throws IOException {
                beforeCreating.run();
                return super.createOutput(name, context);
            }

            @Override
            public void sync(Collection<String> names) throws IOException {
                beforeSyncing.run();
                super.sync(names);
            }
        });
        store.create(NAME, DEFINITION);
        index = store.index(NAME, DEFINITION);
        write("a", "kettle");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void theFilesHoldAWriteAsSoonAsItReturns(@TempDir Path copy) throws IOException {
        Files.createDirectory(copy.resolve(NAME));
        for (Path file : files()) {
            Files.copy(file, copy.resolve(NAME).resolve(file.getFileName()));
        }

        try (var afterCrash = new LuceneStore(copy, MMapDirectory::new)) {
            assertThat(afterCrash
                            .index(NAME, DEFINITION)
                            .search("kettle", Query.all())
                            .total())
                    .isEqualTo(1);
        }
    }

    @Test
    void readersGoOnWhileAWriteIsStuckAndDoNotSeeIt() {
        var stuck = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        beforeSyncing = () -> {
            stuck.complete(true);
            released.join();
        };
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> write("b", "kettle"));
        stuck.join();

        try {
            index.refresh();
            assertThat(keys()).containsExactly("a");
            assertThat(store.identities()).containsOnlyKeys(NAME);
        } finally {
            released.complete(true);
        }
        writing.join();
        assertThat(keys()).containsExactly("a", "b");
    }

    @Test
    void anInterruptedCallerBreaksNothingAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        write("b", "kettle");
        List<String> keys = keys();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(keys).containsExactly("a", "b");
        write("c", "kettle");
        assertThat(keys()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullDiskFailsWritesOnlyAndOnlyWhileItIsFull(boolean onSync) {
        Hook full = () -> {
            throw new IOException("No space left on device");
        };
        beforeSyncing = full;
        beforeCreating = onSync ? beforeCreating : full;

        assertOutage(Code.STORAGE_FULL, Service.SEARCH, () -> write("b", "kettle"))
                .contains(root.toString());
        assertFails(Code.STORAGE_FULL, () -> write("c", "kettle"));
        assertThat(keys()).containsExactly("a");

        beforeSyncing = () -> {};
        beforeCreating = () -> {};
        write("b", "kettle");
        assertThat(keys()).containsExactly("a", "b");
    }

    @Test
    void aDirectoryDeletedByHandIsNoticed() throws IOException {
        String identity = store.identities().get(NAME);
        IOUtils.rm(root);

        assertFails(Code.INDEX_MISSING, this::keys);
        assertFails(Code.INDEX_MISSING, () -> write("b", "kettle"));
        assertThat(store.identities()).isEmpty();
        assertThat(store.create(NAME, DEFINITION)).isNotEqualTo(identity);
        assertThat(keys()).isEmpty();
    }

    @Test
    void anIndexThatLostFilesCountsAsMissing() throws IOException {
        store.close();
        IOUtils.rm(files().stream()
                .filter(file -> file.toString().endsWith(".cfs"))
                .toArray(Path[]::new));
        store = new LuceneStore(root, MMapDirectory::new);

        assertFails(Code.INDEX_MISSING, () -> store.index(NAME, DEFINITION).refresh());
        assertThat(store.identities()).isEmpty();
    }

    @Test
    void whatACrashLeftOfADropIsSweptAtTheStart() throws IOException {
        store.close();
        IdentityFile.remove(root.resolve(NAME));
        Path usersOwn = Files.createDirectory(root.resolve("notes"));

        store = new LuceneStore(root, MMapDirectory::new);

        assertThat(root.resolve(NAME)).doesNotExist();
        assertThat(usersOwn).exists();
    }

    @Test
    void aNewerFormatIsRefusedAndKept() throws IOException {
        store.close();
        Path label = Files.writeString(root.resolve(NAME).resolve("millrace-index"), "format 3\nsomething\nelse\n");

        assertFails(Code.NEWER_FORMAT, () -> new LuceneStore(root, MMapDirectory::new).close())
                .contains("format 3");
        assertThat(label).exists();
    }

    @Test
    void callsAfterCloseFail() {
        store.close();

        assertFails(Code.CLOSED, this::keys);
        assertFails(Code.CLOSED, () -> write("b", "kettle"));
        assertFails(Code.CLOSED, store::identities);
    }

    @Test
    void theBetterMatchComesFirst() {
        write("a", "a long note that mentions a kettle in passing");
        write("b", "a note that mentions a kettle");
        write("c", "kettle kettle");

        assertThat(keys()).containsExactly("c", "b", "a");
    }

    @Test
    void aFacetWithTooManyTermsToCountBesideTheHitsIsAsExact() {
        var faceted = new IndexDefinition(
                new Schema(List.of(Field.keyword("few"), Field.keyword("many"))), SearchOptions.DEFAULT);
        store.create("faceted.1", faceted);
        SearchIndex both = store.index("faceted.1", faceted);
        Map.of("a", IntStream.range(0, 100_001).boxed().toList(), "b", List.of(7))
                .forEach((key, many) -> both.write(List.of(document(key, 1, Map.of("few", "x", "many", many)))));

        assertThat(both.search(Search.of("").facet("few").facet("many").facetLimit(1))
                        .facets())
                .isEqualTo(Map.of("few", List.of(FacetCount.of("x", 2)), "many", List.of(FacetCount.of("7", 2))));
    }

    @Test
    void aWordThatOnlyAReplacedDocumentHadIsTakenForATypo() {
        index.write(IntStream.range(0, 20)
                .mapToObj(key -> document("k" + key, 1, Map.of("note", key == 0 ? "kettel" : "pot")))
                .toList());
        write("k0", "cup");

        assertThat(index.search(Search.best("kettel")).hits())
                .extracting(Hits.Hit::key)
                .containsExactly("a");
    }

    private static Document document(String key, long revision, Map<String, ?> body) {
        return new Document(
                key, new Revision(revision), Position.START, Document.State.PRESENT, Json.of(body), Json.NULL);
    }

    private void write(String key, String note) {
        index.write(List.of(document(key, note.length(), Map.of("note", note))));
    }

    private List<String> keys() {
        return index.search("kettle", Query.all()).hits().stream()
                .map(Hits.Hit::key)
                .toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(root.resolve(NAME))) {
            return files.toList();
        }
    }
}
