package dev.millrace.acceptance.format;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.log.Filter;
import dev.millrace.log.Range;
import dev.millrace.server.backup.Backup;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        try (Millrace millrace = Sample.configuration(site, directory).builder().start()) {
            Files.writeString(
                    Files.createDirectories(format).resolve("foundationdb.txt"),
                    FoundationDbDump.dump(
                            site,
                            millrace.log().readAll(Filter.ALL, Range.forward()).events()));
        }
    }

    @Test
    void backup(@TempDir Path directory) throws IOException {
        Site site = Fixture.site(null, null);
        Sample.make(site, directory);
        Path backup = directory.resolve("backup");
        try (MillraceServer server = MillraceServer.start(Sample.configuration(site, directory))) {
            new Backup(new ApiClient(ClientSettings.of(server.url())), count -> {}).into(backup);
        }
        Files.createDirectories(format);
        DataZip.pack(backup, format.resolve("backup.zip"));
    }
}
