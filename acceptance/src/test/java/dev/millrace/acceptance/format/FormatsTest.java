package dev.millrace.acceptance.format;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.index.Search;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.server.backup.Restore;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What any release has stored opens in this one. */
@ParameterizedClass(name = "format {0}")
@ValueSource(strings = {"1", "2"})
class FormatsTest {
    @Parameter
    String format;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({",", "POSTGRES, ELASTICSEARCH", "POSTGRES, OPENSEARCH", "MONGODB,"})
    void aDeploymentGoesOnWhereItStoppedWithNothingFoldedAgain(Servers documents, Servers search) throws Exception {
        try (Site site = Fixture.site(documents, search)) {
            Configuration configuration = Sample.configuration(site, directory);
            Fixture.of(Fixture.FORMATS.resolve(format), site).load(site, configuration.data());
            try (Millrace millrace = configuration.builder().start().awaitReady(Sample.PATIENCE)) {
                ViewControl orders = millrace.control("orders");
                Sample.assertLog(millrace);
                Sample.assertCollection(millrace);
                // Since folding and indexing are paused, these answers can only come from what was stored.
                assertThat(orders.status().paused()).containsExactlyInAnyOrder(Part.GRID, Part.SEARCH);
                assertThat(orders.status().lag())
                        .extracting(ViewStatus.Lag::grid, ViewStatus.Lag::search)
                        .containsExactly(1L, 1L);
                Sample.assertOrders(millrace.view("orders"), 2, "order-1");
                assertConsumerGetsOnlyWhatItIsOwed(millrace);

                orders.pause(Part.BUILD);
                orders.resume(Part.GRID);
                orders.resume(Part.SEARCH);
                Sample.appendMore(millrace);
                boolean hasOldLayout = format.equals("1");
                if (hasOldLayout) {
                    assertOldIndexServesUntilItIsReplaced(millrace);
                }
                orders.resume(Part.BUILD);
                assertCurrent(millrace, 2, hasOldLayout ? 3 : 2);

                orders.rollback();
                int rolledBack = hasOldLayout ? 4 : 1;
                eventually(() -> assertThat(orders.status().generation()).isEqualTo(rolledBack));
                assertCurrent(millrace, 1, rolledBack);
            }
        }
    }

    @Test
    void aLogInFoundationDbIsReadAndContinued() throws IOException {
        Site site = Fixture.foundationDbSite();
        FoundationDbDump.load(
                site, Files.readString(Fixture.FORMATS.resolve(format).resolve("foundationdb.txt")));
        try (Millrace millrace = Sample.configuration(site, directory).builder().start()) {
            Sample.assertLog(millrace);
            Sample.appendMore(millrace);
            assertCurrent(millrace, 2, 1);
        }
    }

    @Test
    void aBackupIsRestored() throws IOException {
        Path backup = directory.resolve("backup");
        DataZip.unpack(Fixture.FORMATS.resolve(format).resolve("backup.zip"), backup);
        try (MillraceServer server = MillraceServer.start(Sample.load(Sample.COLLECTION, directory))) {
            new Restore(new ApiClient(ClientSettings.of(server.url())), count -> {}).from(backup);

            Sample.assertLog(server.millrace());
            Sample.assertCollection(server.millrace());
            Sample.appendMore(server.millrace());
            assertCurrent(server.millrace(), 2, 1);
        }
    }

    private static void assertOldIndexServesUntilItIsReplaced(Millrace millrace) {
        ViewControl orders = millrace.control("orders");
        ViewReader<Json> reader = millrace.view("orders").after(Sample.CAUGHT_UP);
        eventually(() -> assertThat(orders.status().building()).isNotNull());
        Sample.assertOrders(reader, 2, "order-1", "order-4", "order-5");
        assertThat(orders.verify().differences()).isEmpty();
        assertThat(reader.search(Search.best("blue ketle")).total()).isOne();
        // Only the new layout takes ł for l.
        assertThat(reader.search("kettłe").total()).isZero();

        orders.resume(Part.BUILD);
        eventually(() -> assertThat(orders.status().generation()).isEqualTo(3));
        assertThat(reader.search("kettłe").total()).isEqualTo(3);
    }

    private static void assertConsumerGetsOnlyWhatItIsOwed(Millrace millrace) {
        assertThat(millrace.consumers()).extracting("name", "heldStreams").containsExactly(tuple("mailer", 1L));
        List<String> handled = new CopyOnWriteArrayList<>();
        try (EventConsumer mailer =
                millrace.consume("mailer", Filter.ALL, event -> handled.add(event.stream() + "@" + event.version()))) {
            eventually(() -> {
                assertThat(mailer.status().lag()).isZero();
                assertThat(mailer.problems(10)).isEmpty();
            });
        }
        assertThat(handled).containsExactlyInAnyOrder("order-2@0", "order-2@1", "order-4@0");
        millrace.consumer("mailer").reset(Position.START);
        assertThat(millrace.consumer("mailer").status().position()).isEqualTo(Position.START);
        millrace.consumer("mailer").drop();
        assertThat(millrace.consumers()).isEmpty();
    }

    private static void assertCurrent(Millrace millrace, int version, int generation) {
        Sample.assertOrders(millrace.view("orders").after(Sample.CAUGHT_UP), version, "order-1", "order-4", "order-5");
        ViewControl orders = millrace.control("orders");
        assertThat(orders.verify().differences()).isEmpty();
        assertThat(orders.status().generation()).isEqualTo(generation);
        assertThat(orders.status().building()).isNull();
    }
}
