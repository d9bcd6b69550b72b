package dev.millrace.acceptance.format;

import dev.millrace.acceptance.Site;
import dev.millrace.backend.Backend;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;

/** The files of a {@link RemovalSample}. PostgreSQL holds the documents too. Beside FoundationDB they are not kept, and are made again. */
record LogFixture(Path directory) {
    static LogFixture of(String format) {
        return new LogFixture(Fixture.FORMATS.resolve(format).resolve("removals"));
    }

    /** Returns a fresh deployment, or skips the test. A server that is null is embedded. */
    static Site site(Servers log) {
        String address = log == null ? Backend.EMBEDDED : log.address();
        return new Site(
                Deployments.freshName(),
                address,
                log == Servers.POSTGRES ? address : Backend.EMBEDDED,
                Backend.EMBEDDED);
    }

    Path backup() {
        return directory.resolve("backup.zip");
    }

    void capture(Servers log, Site site, Path data) throws IOException, InterruptedException {
        Fixture files = files(site);
        Files.createDirectories(files.directory());
        if (log == Servers.FOUNDATIONDB) {
            files.write("log.txt", FoundationDbDump.dump(site), site);
            return;
        }
        DataZip.pack(data, files.directory().resolve("data.zip"));
        if (log == Servers.POSTGRES) {
            files.write("schema.sql", PostgresDump.dump(site), site);
        }
    }

    void load(Servers log, Site site, Path data) throws IOException, SQLException {
        Fixture files = files(site);
        if (log == Servers.FOUNDATIONDB) {
            FoundationDbDump.load(site, files.read("log.txt", site));
            return;
        }
        DataZip.unpack(files.directory().resolve("data.zip"), data);
        if (log == Servers.POSTGRES) {
            PostgresDump.load(files.read("schema.sql", site), Map.of());
        }
    }

    private Fixture files(Site site) {
        return new Fixture(directory.resolve(site.log().split(":", 2)[0]));
    }
}
