package dev.millrace.acceptance.format;

import dev.millrace.acceptance.Site;
import dev.millrace.backend.Backend;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * The files of one stored deployment. Its parts belong together, since checkpoints name their log and the catalog names
 * its indexes.
 */
record Fixture(Path directory) {
    /** Holds a directory for each format. */
    static final Path FORMATS = Project.root().resolve("acceptance/src/test/resources/formats");

    /** Stands for the deployment's name, so that each run can take a fresh one. */
    private static final String NAME = "@NAME@";

    /** Returns the fixture of a format that has the site's kind of document store. */
    static Fixture of(Path format, Site site) {
        return new Fixture(format.resolve(site.documents().split(":", 2)[0]));
    }

    /** Returns a fresh deployment with an embedded log, or skips the test. A server that is null is embedded too. */
    static Site site(Servers documents, Servers search) {
        return new Site(
                Deployments.freshName(),
                Backend.EMBEDDED,
                documents == null ? Backend.EMBEDDED : documents.address(),
                search == null ? Backend.EMBEDDED : search.address());
    }

    /** Returns a fresh deployment with only its log in FoundationDB, or skips the test. */
    static Site foundationDbSite() {
        return new Site(Deployments.freshName(), Servers.FOUNDATIONDB.address(), Backend.EMBEDDED, Backend.EMBEDDED);
    }

    void capture(Site site, Path data) throws IOException, InterruptedException {
        Files.createDirectories(directory);
        DataZip.pack(data, directory.resolve("data.zip"));
        if (site.hasSearchServer()) {
            write("indexes.json", SearchDump.dump(site), site);
        }
        if (site.documents().startsWith("postgresql:")) {
            write("documents.sql", PostgresDump.dump(site), site);
        } else if (site.documents().startsWith("mongodb:")) {
            write("documents.json", MongoDump.dump(site), site);
        }
    }

    void load(Site site, Path data) throws IOException, SQLException {
        DataZip.unpack(directory.resolve("data.zip"), data);
        if (site.documents().startsWith("postgresql:")) {
            PostgresDump.load(read("documents.sql", site), SearchDump.load(site, read("indexes.json", site)));
        } else if (site.documents().startsWith("mongodb:")) {
            MongoDump.load(site, read("documents.json", site));
        }
    }

    void write(String file, String dump, Site site) throws IOException {
        Files.writeString(
                directory.resolve(file), dump.replace(site.name(), NAME).strip() + "\n");
    }

    String read(String file, Site site) throws IOException {
        return Files.readString(directory.resolve(file)).replace(NAME, site.name());
    }
}
