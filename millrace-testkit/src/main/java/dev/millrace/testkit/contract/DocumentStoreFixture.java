package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.NewEntry;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test of a document store a fresh deployment, and closes the stores that the test opened. */
abstract class DocumentStoreFixture {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    /** Keys that a careless store would confuse, refuse or take for something else. */
    static final List<String> ODD_KEYS = List.of(
            "a",
            "A",
            "a ",
            "a/b#c@d%e+f",
            "\u00e9",
            "e\u0301",
            "\uD83D\uDE00",
            "\uFFFD",
            "it's \"{x}\", \\",
            "NULL",
            "$ne",
            "9007199254740993",
            "007",
            "507f1f77bcf86cd799439011",
            "{\"_id\": {\"$gt\": 1}}",
            "k".repeat(512));

    final String name = "t" + UUID.randomUUID().toString().substring(0, 13);

    private final Queue<DocumentStore> opened = new ConcurrentLinkedQueue<>();
    private Path data = Path.of("");
    private @Nullable DocumentStore store;

    /** Returns the opener under test. What a store has written must be there when its deployment is opened again. */
    protected abstract Opener<DocumentStore> opener();

    @BeforeEach
    void keepDataIn(@TempDir Path directory) {
        data = directory;
    }

    @AfterEach
    void closeStores() {
        for (DocumentStore each = opened.poll(); each != null; each = opened.poll()) {
            each.close();
        }
        store = null;
    }

    synchronized DocumentStore store() {
        if (store == null) {
            store = open(name, "main");
        }
        return store;
    }

    DocumentStore open(String deployment, String site) {
        DocumentStore fresh = opener().open(
                        new Deployment(deployment, site, data, InstantSource.system(), new SimpleMeterRegistry()));
        opened.add(fresh);
        return fresh;
    }

    static Document document(String key, long revision) {
        return document(key, revision, Json.of(Map.of("revision", revision)));
    }

    static Document document(String key, long revision, Json body) {
        return new Document(
                key, new Revision(revision), new Position(revision, 0), Document.State.PRESENT, body, Json.NULL);
    }

    static NewEntry entry(String key, Json document) {
        return new NewEntry(key, document, NOON, null, UUID.randomUUID());
    }

    static NewEntry entry(String key) {
        return entry(key, Json.EMPTY_OBJECT);
    }

    /** Returns an object of exactly this many bytes. */
    static Json objectOf(int bytes) {
        return Json.of(Map.of("a", "x".repeat(bytes - "{\"a\":\"\"}".length())));
    }

    static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(number -> "key-" + number).toList();
    }

    static List<Document> get(DocumentTable table, Collection<String> keys) {
        var found = new ArrayList<Document>();
        table.get(keys, found::add);
        return found;
    }

    /** Polls until a feed has told of the keys, and returns its last token. */
    static String awaitChanges(ChangeFeed feed, String... keys) {
        var told = new HashSet<String>();
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .until(feed::poll, changes -> {
                    assertThat(changes.historyLost()).as("history lost").isFalse();
                    told.addAll(changes.keys());
                    return told.containsAll(List.of(keys));
                })
                .token();
    }

    /** Runs work on several threads that start together, and returns each one's result. */
    static <T> List<T> together(int threads, IntFunction<T> work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            var gate = new CompletableFuture<Void>();
            List<CompletableFuture<T>> results = IntStream.range(0, threads)
                    .mapToObj(thread -> gate.thenApplyAsync(opened -> work.apply(thread), pool))
                    .toList();
            gate.complete(null);
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            pool.shutdown();
        }
    }
}
