package dev.millrace.acceptance.format;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.erasure.Erasure;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Range;
import dev.millrace.server.backup.Restore;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.source.SourceStatus;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What any release has stored of tags, erasures, retention and sources opens in this one. */
@ParameterizedClass(name = "format {0}")
@ValueSource(strings = "2")
class RemovalFormatsTest {
    private static PostgresServer database;

    @Parameter
    String format;

    @TempDir
    Path directory;

    @BeforeAll
    static void changeTheTable() {
        database = RemovalSample.database("(2, 'Green'), (3, 'Red')");
    }

    @AfterAll
    static void stopTheDatabase() {
        database.close();
    }

    @ParameterizedTest
    @NullSource
    @EnumSource(names = {"POSTGRES", "FOUNDATIONDB"})
    void whatWasHiddenStaysSoAndAllGoesOn(Servers log) throws Exception {
        Site site = LogFixture.site(log);
        Configuration configuration = RemovalSample.configuration(site, database, directory);
        LogFixture.of(format).load(log, site, configuration.data());

        try (Millrace millrace = configuration.builder().start()) {
            RemovalSample.assertEvents(millrace);
            List<Erasure> receipts = millrace.erasures().list(null, 10);
            assertThat(receipts)
                    .extracting(Erasure::streams)
                    .containsExactly(Map.of("person-cy", List.of(0L)), Map.of("person-bo", List.of(0L)));
            assertThat(millrace.sources())
                    .extracting(SourceStatus::state, SourceStatus::rows)
                    .containsExactly(tuple(SourceStatus.State.PAUSED, 2L));
            eventually(() -> assertThat(millrace.view("tracks").search("").hits())
                    .extracting(hit -> hit.key())
                    .containsExactly("1", "2"));

            millrace.sourceControl("tracks").resume();
            assertTracksAreCurrent(millrace);
            if (log == Servers.FOUNDATIONDB) {
                millrace.erasures().forgetSite("main");
            }
            millrace.erasures().purge();
            assertThat(millrace.erasures()
                            .await(receipts.get(0).id(), Sample.PATIENCE)
                            .state())
                    .isEqualTo(Erasure.State.DONE);
            RemovalSample.assertEvents(millrace);
            millrace.log().append("price-tea", Expected.version(1), NewEvent.of("Priced", 3));
            eventually(() -> assertThat(
                            millrace.log().read("price-tea", Range.forward()).events())
                    .hasSize(1));
        }
    }

    @Test
    void aBackupIsRestored() throws IOException {
        Path backup = directory.resolve("backup");
        DataZip.unpack(LogFixture.of(format).backup(), backup);
        Site site = LogFixture.site(null);
        try (MillraceServer server = MillraceServer.start(Sample.load(site.yaml(), directory))) {
            new Restore(new ApiClient(ClientSettings.of(server.url())), count -> {}).from(backup);
        }

        try (Millrace millrace =
                RemovalSample.configuration(site, database, directory).builder().start()) {
            RemovalSample.assertEvents(millrace);
            assertTracksAreCurrent(millrace);
        }
    }

    private static void assertTracksAreCurrent(Millrace millrace) {
        assertThat(millrace.view("tracks").after(Sample.CAUGHT_UP).search("").hits())
                .extracting(hit -> hit.key())
                .containsExactly("2", "3");
    }
}
