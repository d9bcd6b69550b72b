package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.library.Shop.ORDERS;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.MemoryDocuments;
import dev.millrace.testsupport.MemoryLog;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a start opens, and the combinations that are refused. */
class StartTest {
    private static final CollectionDefinition<Json> COLLECTION = CollectionDefinition.of("Orders", Json.class);
    private static final View<Json> VIEW = View.of("orders", Json.class).latest();

    @TempDir
    Path data;

    @Test
    void aServiceWithOnlyCollectionsOpensNoLog() {
        try (Millrace millrace = embedded().collection(COLLECTION).start()) {
            millrace.collection(COLLECTION).put("a", Json.EMPTY_OBJECT);
        }
        embedded().collection(COLLECTION).start().close();
        assertThat(data.resolve("log")).doesNotExist();

        Path unused = data.resolve("unused");
        try (Millrace millrace = onPostgres().data(unused).start()) {
            millrace.collection(COLLECTION).put("a", Json.EMPTY_OBJECT);
        }
        assertThat(unused).doesNotExist();
    }

    @Test
    void aCollectionCannotTakeAStoredViewsNameUntilThatIsDropped() {
        embedded().view(VIEW).start().close();

        assertFails(Code.INVALID_CONFIGURATION, embedded().collection(COLLECTION)::start)
                .contains("both a view and a collection", "drop the view");

        try (Millrace millrace = embedded().start()) {
            assertFails(Code.INVALID_CONFIGURATION, () -> millrace.collection(COLLECTION));
            millrace.control("orders").drop();
            millrace.collection(COLLECTION).put("a", Json.EMPTY_OBJECT);
            assertFails(Code.INVALID_CONFIGURATION, () -> millrace.apply(VIEW));
        }
    }

    @Test
    void aViewCannotTakeAStoredCollectionsNameUntilThatIsEmpty() {
        try (Millrace millrace = embedded().collection(COLLECTION).start()) {
            millrace.collection(COLLECTION).put("a", Json.EMPTY_OBJECT);
        }
        assertFails(Code.INVALID_CONFIGURATION, embedded().view(VIEW)::start).contains("delete its entries");

        try (Millrace millrace = embedded().collection(COLLECTION).start()) {
            millrace.collection(COLLECTION).delete("a");
        }
        try (Millrace millrace = embedded().view(VIEW).start()) {
            assertThat(millrace.views()).hasSize(1);
        }
    }

    @Test
    void aMemberWithoutALogStillKnowsTheViewsNamesAndOthersKnowItsCollections() {
        int port = Ports.free();
        Millrace.Builder site = onPostgres();
        Cluster.Builder member = Cluster.builder().seeds("127.0.0.1:" + port);
        try (Millrace full = site.log(Servers.POSTGRES.address())
                        .cluster(member.port(port))
                        .view(VIEW)
                        .start();
                Millrace logless = site.cluster(member.port(Ports.free())).start()) {
            assertFails(Code.INVALID_CONFIGURATION, () -> logless.collection(COLLECTION));

            logless.collection(CollectionDefinition.of("Carts", Json.class));
            assertFails(
                    Code.INVALID_CONFIGURATION,
                    () -> full.apply(View.of("carts", Json.class).latest()));
        }
    }

    @Test
    void membersFindTheirSecretInTheStoreAndOneWithoutTheStoreIsKeptOut() {
        int port = Ports.free();
        String name = Deployments.freshName();
        Millrace.Builder site = onPostgres().name(name);
        Cluster.Builder member = Cluster.builder().seeds("127.0.0.1:" + port);
        try (Millrace first = site.cluster(member.port(port)).start();
                Millrace second = site.cluster(member.port(Ports.free())).start()) {
            assertFails(Code.INVALID_CONFIGURATION, member.name(name + ".main").port(Ports.free())::start)
                    .contains("another secret");
            assertThat(first.cluster().members())
                    .hasSize(2)
                    .contains(second.cluster().self());
        }
    }

    @Test
    void aSecretInANewerFormatIsRefused() {
        var documents = new MemoryDocuments();
        documents.catalog().compareAndSet("cluster/secret", 0, Json.parse("[3,{}]"));

        assertFails(
                Code.NEWER_FORMAT,
                embedded()
                        .documents(deployment -> documents)
                        .cluster(Cluster.builder().port(Ports.free()))::start);
    }

    @Test
    void besideASharedLogAConsumerNeedsItsDocumentsChosen() {
        Millrace.Builder shared = embedded().log(deployment -> new MemoryLog());
        var handled = new AtomicInteger();
        try (Millrace millrace = shared.view(ORDERS).start()) {
            assertFails(Code.INVALID_CONFIGURATION, () -> millrace.consume("mailer", Filter.ALL, event -> {}))
                    .contains("mailer", "checkpoints", "`documents`", "`embedded`");
        }
        try (Millrace millrace =
                shared.data(data.resolve("other")).documents("embedded").start()) {
            Shop.fill(millrace, 1);
            millrace.consume("mailer", Filter.ALL, event -> handled.incrementAndGet());
            eventually(() -> assertThat(handled).hasValue(2));
        }
    }

    private Millrace.Builder embedded() {
        return Millrace.builder().data(data);
    }

    private Millrace.Builder onPostgres() {
        return embedded().name(Deployments.freshName()).documents(Servers.POSTGRES.address());
    }
}
