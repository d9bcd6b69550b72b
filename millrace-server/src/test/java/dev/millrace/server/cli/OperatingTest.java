package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Revision;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperatingTest {
    private static Session session;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        session = new Session(directory, "http: {tokens: {read: reader, admin: root}}");
        session.environment.put("MILLRACE_TOKEN", "root");
        session.run("append", "order-1", "Placed", "{\"note\":\"kettle\"}").ok();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void aViewIsPausedThrottledAndResumedByPart() throws IOException {
        apply("paced", 1, "latest").ok();
        assertThat(session.run("pause", "paced").ok()).contains("search paused");
        assertThat(session.run("pause", "paced", "--part", "grid").ok()).contains("grid paused");
        session.run("append", "order-2", "Placed", "{}").ok();
        assertThat(session.run("get", "paced", "order-2", "--wait", "10ms").exit())
                .isEqualTo(1);
        assertThat(session.run("problems", "paced", "--wait", "10ms").failed(1)).contains("paused");
        assertThat(session.run("problems", "paced", "--stale").ok()).contains("0 problems");
        assertThat(session.run("resume", "paced", "--part", "grid").ok()).doesNotContain("grid paused");
        assertThat(session.run("get", "paced", "order-2", "--wait", "60s").ok()).isEqualTo("{}\n");
        assertThat(session.run("throttle", "paced", "200").ok()).contains("search at most 200/s");
        assertThat(session.run("throttle", "paced", "off").ok()).doesNotContain("at most");
    }

    @Test
    void aViewIsRebuiltReindexedVerifiedAndDropped() throws IOException {
        long first = apply("built", 1, "latest")
                .json()
                .get("views")
                .get(0)
                .get("generation")
                .asLong();
        long rebuilt = session.run("rebuild", "built", "--wait", "--json")
                .json()
                .get("generation")
                .asLong();
        long reindexed = session.run("reindex", "built", "--wait", "--json")
                .json()
                .get("generation")
                .asLong();
        assertThat(List.of(first, rebuilt, reindexed)).isSorted().doesNotHaveDuplicates();
        assertThat(session.run("verify", "built").ok()).contains("no differences");
        assertThat(session.run("drop", "built").ok()).contains("Dropped");
        assertThat(session.run("status", "built").failed(1)).contains("built");
    }

    @Test
    void verifyExitsWithOneUntilTheDamageIsRepaired() throws IOException {
        apply("damaged", 1, "latest").ok();
        JsonNode found = session.run("get", "damaged", "order-1", "--wait", "60s", "--json")
                .json();
        Millrace millrace = session.server.millrace();
        var schema = new Schema(millrace.control("damaged").status().fields());
        Grid.of(millrace.cluster())
                .map("view.damaged.1", schema)
                .replace("order-1", new Revision(found.get("revision").asLong()), null);

        Session.Outcome forPeople = session.run("verify", "damaged");
        Session.Outcome forPrograms = session.run("verify", "damaged", "--json");

        assertThat(List.of(forPeople.exit(), forPrograms.exit())).containsOnly(1);
        assertThat(forPeople.out()).contains("order-1", "1 difference; --repair mends them");
        assertThat(forPrograms.out()).contains("[{\"key\":\"order-1\",\"copy\":\"grid\",\"kind\":\"missing\"}]");
        assertThat(session.run("verify", "damaged", "--repair").ok()).contains("1 difference, all repaired");
        assertThat(session.run("verify", "damaged").ok()).contains("no differences");
        assertThat(session.run("get", "damaged", "order-1").ok()).contains("kettle");
    }

    @Test
    void aSearchTakesNoTextOrOneThatBeginsWithADash() throws IOException {
        apply("searched", 1, "latest").ok();

        assertThat(session.run("search", "searched", "--wait", "60s").ok()).contains("order-1");
        assertThat(session.run("search", "searched", "-kettle").failed(2)).contains("put -- before it");
        assertThat(session.run("search", "searched", "--", "-kettle").ok()).contains("order-1");
    }

    @Test
    void aBuildWithProblemsIsHeldUntilSwitchedAndCanBeRolledBack() throws IOException {
        apply("held", 1, "latest").ok();
        assertThat(apply("held", 2, "error(\"no\")").exit()).isEqualTo(1);
        assertThat(session.run("problems", "held", "--build").ok()).contains("order-1");
        assertThat(session.run("cancel", "held", "--json")
                        .json()
                        .get("building")
                        .isNull())
                .isTrue();
        apply("held", 3, "error(\"no\")");
        assertThat(session.run("status", "held", "--stale").ok()).contains("caught up", "held: ");
        assertThat(session.run("switch", "held", "--wait", "--json")
                        .json()
                        .get("version")
                        .asLong())
                .isEqualTo(3);
        assertThat(session.run("query", "held", "--wait", "60s").err()).contains("problem");
        JsonNode back = session.run("rollback", "held", "--wait", "--json").json();
        assertThat(back.get("version").asLong()).isEqualTo(1);
        assertThat(apply("held", 3, "error(\"no\")").err()).contains("changed nothing");
    }

    @Test
    void aMissingTokenIsNamed() {
        assertThat(Session.alone(session.directory, "--url", session.server.url(), "status")
                        .failed(1))
                .contains("MILLRACE_TOKEN");
    }

    @Test
    void applyingAFileWithoutViewsSaysSo() throws IOException {
        session.write("empty.yaml", "");

        assertThat(session.run("apply", "empty.yaml").err()).contains("empty.yaml has no views");
    }

    private static Session.Outcome apply(String view, int version, String fold) throws IOException {
        session.write(
                "view.yaml",
                "views: {%s: {version: %d, fold: '%s', fields: {note: text}, search: true}}"
                        .formatted(view, version, fold));
        return session.run("apply", "view.yaml", "--wait", "--json");
    }
}
