package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Partitions;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.ViewControl;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jetty.util.IO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The console on PostgreSQL and Elasticsearch, also while each is down. */
@ExtendWith(Desk.Shared.class)
class ConsoleOnServersTest {
    private static final String NAME = Deployments.freshName();
    private static final String VIEW =
            "fold: latest\nfields: {note: text, brand: keyword}\nsearch: {mappings: {properties: {count: {type: integer}}}}";

    private static FaultProxy postgres;
    private static FaultProxy elasticsearch;
    private static int seed;
    private static Desk desk;
    private static Browser browser;

    @BeforeAll
    static void start(Browser shared) {
        postgres = FaultProxy.before(Servers.POSTGRES.address());
        elasticsearch = FaultProxy.before(Servers.ELASTICSEARCH.address());
        seed = Ports.free();
        browser = shared;
        desk = new Desk(browser, settings(seed));
        desk.appendAll(3, i -> "shop-" + i, i -> "{\"note\":\"blue kettle\",\"brand\":\"Acme\"}");
        desk.apply("shop", 1, VIEW);
    }

    @AfterAll
    static void stop() {
        Stream.of(desk, postgres, elasticsearch).filter(Objects::nonNull).forEach(IO::close);
        if (desk != null) {
            askSearchServer("GET", "/_cat/indices/" + NAME + ".*?h=index")
                    .lines()
                    .forEach(index -> askSearchServer("DELETE", "/" + index.strip()));
        }
    }

    @BeforeEach
    void startFromALiveView() {
        browser.resize(1280);
        desk.signIn("admin", "views");
        browser.sees("article[aria-label=shop]", "Live");
    }

    @AfterEach
    void mend() {
        Stream.of(postgres, elasticsearch).forEach(proxy -> proxy.set(FaultProxy.Mode.PASS));
        assertThat(browser.complaints()).isEmpty();
        browser.open("about:blank");
    }

    @Test
    void whileElasticsearchIsDownThatIsSaidAndDocumentsCanStillBeBrowsed() {
        elasticsearch.set(FaultProxy.Mode.CUT);
        desk.append("shop-new", "Noted", "{\"note\":\"copper lamp\"}");
        browser.sees("article", "Waiting", "search", "behind");

        desk.open("search?view=shop");
        browser.sees("table", "copper lamp");
        browser.type("q", "lamp");
        browser.sees("main", "trying again", "The index of shop is", "behind");
        assertThat(browser.text("body")).doesNotContain("0 hits", "Not connected");

        elasticsearch.set(FaultProxy.Mode.PASS);
        browser.sees("main", "1 hit");
        browser.sees("mark", "lamp");
        browser.seesNo("main", "trying again");
    }

    @Test
    void whilePostgresqlIsDownOrFrozenNothingIsCalledCurrentAndTheServerIsNotBlamed() {
        desk.open("live");
        browser.sees(".badge.good", "Listening");
        postgres.set(FaultProxy.Mode.CUT);
        browser.sees(".badge.warn", "Reconnecting");
        browser.sees("#outage", "The server is not ready");
        desk.open("views");
        browser.seesNo("article", "Live");
        browser.seesNo("article", "up to date");

        desk.open("streams?containing=OP-1");
        browser.sees("main", "trying again");

        postgres.set(FaultProxy.Mode.PASS);
        browser.sees("table", "shop-1");
        desk.open("views");
        browser.sees("article", "Live");

        postgres.set(FaultProxy.Mode.FREEZE);
        browser.seesNo("article", "Live");
        browser.seesNo("#connection", "Not connected");
        postgres.set(FaultProxy.Mode.PASS);
        browser.sees("article", "Live", "up to date");
    }

    @Test
    void whatTheIndexRejectedIsPagedAndWhatItLostIsFoundAndRepaired() {
        desk.appendAll(
                61,
                i -> "stock-" + i,
                i -> i == 0 ? "{\"count\":1}" : "{\"count\":\"many\"" + (i < 5 ? ",\"brand\":{}}" : "}"));
        ViewControl view = desk.apply("stock", 1, VIEW);
        try {
            desk.awaitCurrent("stock");
            await().atMost(Duration.ofMinutes(1)).until(() -> view.status().problems() == 64);
            assertThat(askSearchServer("DELETE", "/" + NAME + ".main.stock.1/_doc/stock-0?refresh=true"))
                    .contains("deleted");
            desk.signIn("admin", "view?view=stock");
            browser.seesRows(50);
            browser.press("Show more");
            browser.seesRows(64);

            browser.press("Verify");
            browser.sees("[aria-label=Verification]", "1 difference", "stock-0", "index", "missing");
            browser.confirm("Repair", "may take a reindex");
            browser.sees("[aria-label=Verification]", "All were repaired");
        } finally {
            view.drop();
        }
    }

    @Test
    void theOwnerOfAKeyIsNotAMemberThatHasGone(@TempDir Path directory) {
        int port = Ports.free();
        try (MillraceServer second = Desk.serve(directory, settings(port))) {
            Cluster cluster = second.millrace().cluster();
            String key = await().atMost(Duration.ofMinutes(1))
                    .until(
                            () -> IntStream.range(0, 2_000)
                                    .mapToObj(i -> "k" + i)
                                    .filter(each -> cluster.members().size() == 2
                                            && cluster.assignment()
                                                    .ownerOf(each)
                                                    .equals(Optional.of(
                                                            cluster.assignment().self())))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
            desk.open("members");
            browser.type("id", key);
            browser.press("Find owner");
            browser.sees("main .notice.good", "partition " + Partitions.of(key), ":" + port + " owns");
            browser.seesRows(2);
        }
        browser.sees("main .notice.good", ":" + seed + " owns");
        browser.seesRows(1);
    }

    private static String askSearchServer(String method, String target) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(Servers.ELASTICSEARCH.address() + target))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    private static String settings(int port) {
        return """
                name: %s
                log: %2$s
                documents: %2$s
                search: %3$s
                cluster: {port: %4$d, seeds: ["127.0.0.1:%5$d"]}
                """.formatted(
                        NAME,
                        postgres.reroute(Servers.POSTGRES.address()),
                        elasticsearch.reroute(Servers.ELASTICSEARCH.address()),
                        port,
                        seed);
    }
}
