package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.spring.Contexts.Noted;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Runs an application in a JVM of its own, with the exclusions that {@code docs/spring.md} shows. */
class WithoutEmbeddedStoresTest {
    private static final Pattern EXCLUDED = Pattern.compile("millrace-(rocksdb|lucene)|rocksdbjni");

    /** The starter must work without its optional web and Actuator libraries too. */
    private static final Pattern OPTIONAL =
            Pattern.compile("spring-web|spring-boot-(web|servlet|actuator)|tomcat|reactor");

    @TempDir
    Path data;

    /** Takes the data directory and then properties, and prints what it finds or why it did not start. */
    static final class Application {
        private static final View<Noted> NOTES =
                View.of("notes", Noted.class).latest().searchable();

        public static void main(String[] arguments) {
            ApplicationContextRunner runner = Contexts.in(
                    Path.of(arguments[0]),
                    List.of(arguments).subList(1, arguments.length).toArray(String[]::new));
            runner.withBean(View.class, () -> NOTES).run(context -> {
                if (context.getStartupFailure() != null) {
                    System.out.println("did not start: " + context.getStartupFailure());
                    return;
                }
                Millrace millrace = context.getBean(Millrace.class);
                Contexts.writeAndRead(millrace, NOTES, "blue kettle");
                millrace.view(NOTES)
                        .after(After.HEAD.waitingUpTo(Contexts.PATIENCE))
                        .search("kettle")
                        .hits()
                        .forEach(hit ->
                                System.out.println("found " + hit.document().text()));
                millrace.control("notes").drop();
            });
        }
    }

    @Test
    void anApplicationOnPostgresAndElasticsearchNeedsNeitherEmbeddedStore() throws Exception {
        assertThat(runOnPostgres(Servers.ELASTICSEARCH.address())).contains("found blue kettle");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void askingForTheEmbeddedDocumentsNamesTheirModule() throws Exception {
        assertThat(run()).contains("did not start", "`documents` is embedded", "add dev.millrace:millrace-rocksdb");
    }

    @Test
    void askingForTheEmbeddedIndexNamesItsModule() throws Exception {
        assertThat(runOnPostgres("embedded"))
                .contains("did not start", "`search` is embedded", "add dev.millrace:millrace-lucene");
    }

    private String runOnPostgres(String search) throws Exception {
        String postgres = Servers.POSTGRES.address();
        return run(
                "millrace.name=" + Deployments.freshName(),
                "millrace.log=" + postgres,
                "millrace.documents=" + postgres,
                "millrace.search=" + search);
    }

    private String run(String... properties) throws Exception {
        return ChildApplication.run(
                Application.class,
                EXCLUDED.asPredicate().or(OPTIONAL.asPredicate()),
                Stream.concat(Stream.of(data.toString()), Stream.of(properties)).toList());
    }
}
