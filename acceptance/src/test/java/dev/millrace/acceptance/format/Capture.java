package dev.millrace.acceptance.format;

import dev.millrace.acceptance.Site;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.server.backup.Backup;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** Writes the fixtures of the format that {@code -Dmillrace.capture} names. It runs only when asked for by name. */
@EnabledIfSystemProperty(named = "millrace.capture", matches = "\\d+")
class Capture {
    private final Path format = Fixture.FORMATS.resolve(System.getProperty("millrace.capture"));

    @ParameterizedTest
    @CsvSource({",", "POSTGRES, ELASTICSEARCH", "MONGODB,"})
    void stores(Servers documents, Servers search, @TempDir Path directory) throws Exception {
        try (Site site = Fixture.site(documents, search)) {
            Sample.make(site, directory);
            Fixture.of(format, site)
                    .capture(site, Sample.configuration(site, directory).data());
        }
    }

    @Test
    void foundationDb(@TempDir Path directory) throws IOException {
        Site site = Fixture.foundationDbSite();
        Sample.make(site, directory);
        Files.writeString(Files.createDirectories(format).resolve("foundationdb.txt"), FoundationDbDump.dump(site));
    }

    @Test
    void backup(@TempDir Path directory) throws IOException {
        Site site = Fixture.site(null, null);
        Sample.make(site, directory);
        backUp(Sample.configuration(site, directory), directory, format.resolve("backup.zip"));
    }

    @ParameterizedTest
    @NullSource
    @EnumSource(names = {"POSTGRES", "FOUNDATIONDB"})
    void removals(Servers log, @TempDir Path directory) throws Exception {
        LogFixture fixture = LogFixture.of(format.getFileName().toString());
        try (PostgresServer database = RemovalSample.database("(1, 'Blue'), (2, 'Green')")) {
            Site site = LogFixture.site(log);
            RemovalSample.make(site, database, directory);
            Configuration configuration = RemovalSample.configuration(site, database, directory);
            fixture.capture(log, site, configuration.data());
            if (log == null) {
                backUp(configuration, directory, fixture.backup());
            }
        }
    }

    private static void backUp(Configuration configuration, Path directory, Path file) throws IOException {
        Path backup = directory.resolve("backup");
        try (MillraceServer server = MillraceServer.start(configuration)) {
            new Backup(new ApiClient(ClientSettings.of(server.url())), count -> {}).into(backup);
        }
        Files.createDirectories(file.getParent());
        DataZip.pack(backup, file);
    }
}
