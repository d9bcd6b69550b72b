package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.Traffic;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Moving a deployment from one back end to another. */
class MovingTest {
    private static final String COLLECTIONS = "collections: {notes: {ttl: 1d}}\n";

    @TempDir
    Path directory;

    @Test
    void exportAndImportKeepEveryEventAndDocumentsOfAnotherLogAreRefused() throws IOException {
        String postgres = "name: " + Deployments.freshName() + "\nlog: \"" + Servers.POSTGRES.address() + "\"\n";
        try (ServerProcess server = ServerProcess.start(directory, Traffic.views(1));
                var traffic = new Traffic(List.of(server.http()), 4, 0, "30s")) {
            traffic.awaitWrites(300);
            traffic.stopAndCheck(server.http());
            server.http().post("/streams/odd%20%F0%9F%98%80", """
                    {"events": [{"type": "Odd", "time": "2001-02-03T04:05:06.123456789Z", "metadata": {"by": "é"}, "data": [1.10, "\\u0000", 9007199254740993]},
                                {"type": "Bytes", "dataBase64": "AP8="}, {"type": "Empty"}]}""").ok();
            List<JsonNode> before = portable(server.http());
            Path exported = Files.writeString(
                    directory.resolve("events.jsonl"), server.run("export").ok());
            server.terminate();

            server.configure(postgres + Traffic.views(1)).launch();
            assertThat(server.awaitExit()).isEqualTo(1);
            assertThat(server.output()).contains("another log", "`site`");

            server.configure(postgres + "site: moved\n" + Traffic.views(1))
                    .launch()
                    .awaitReady();
            server.run("import", exported.toString()).ok();
            assertThat(portable(server.http())).isEqualTo(before);
        }
    }

    @Test
    void aBackupTakenUnderLoadRestoresOnAnotherBackEndAndVerifiesClean() {
        String backup = directory.resolve("backup").toString();
        try (Site site = Stack.POSTGRES_ELASTICSEARCH.fresh();
                ServerProcess source =
                        ServerProcess.start(directory.resolve("source"), COLLECTIONS + Traffic.views(1));
                var traffic = new Traffic(List.of(source.http()), 4, 0, "30s")) {
            JsonNode note = source.http()
                    .send("PUT", "/collections/notes/documents/n1", "{\"text\":\"kept\"}")
                    .ok();
            traffic.awaitWrites(500);
            source.run("backup", backup).ok();
            traffic.awaitWrites(10);
            traffic.stopAndCheck(source.http());

            try (ServerProcess target = ServerProcess.start(directory.resolve("target"), site.yaml() + COLLECTIONS)) {
                target.run("restore", backup).ok();

                List<JsonNode> restored = portable(target.http());
                assertThat(restored)
                        .hasSizeGreaterThanOrEqualTo(500)
                        .isEqualTo(portable(source.http()).subList(0, restored.size()));
                assertThat(target.http()
                                .get("/views/totals/documents/all?after=head&wait=1m")
                                .ok()
                                .at("/document/sum")
                                .asLong())
                        .isEqualTo(restored.stream()
                                .mapToLong(event -> event.at("/data/amount").asLong())
                                .sum());
                assertThat(target.run("verify", "accounts", "--json")
                                .json()
                                .get("checked")
                                .asInt())
                        .isPositive();
                assertThat(target.http()
                                .get("/collections/notes/documents/n1")
                                .ok()
                                .get("expiresAt"))
                        .isEqualTo(note.get("expiresAt"));
            }
        }
    }

    /** Returns the log without what each log assigns by itself. */
    private static List<JsonNode> portable(Http http) {
        return Traffic.events(http).stream()
                .<JsonNode>map(event -> ((ObjectNode) event).without(List.of("position", "recordedAt")))
                .toList();
    }
}
