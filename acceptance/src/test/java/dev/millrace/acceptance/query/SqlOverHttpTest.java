package dev.millrace.acceptance.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.json.Json;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlOverHttpTest {
    @TempDir
    static Path directory;

    private static ServerProcess server;

    @BeforeAll
    static void start() {
        server = ServerProcess.start(directory, """
                views:
                  handlings:
                    streams: row-
                    fold: latest
                    fields: {employee: keyword, patient: number, time: date}
                    indexes: [employee]
                  notes:
                    streams: note-
                    fold: latest
                    fields: {text: keyword}
                """);
        server.http()
                .post("/streams/note-1", "{\"events\": [{\"type\": \"Noted\", \"data\": {\"text\": \"kept\"}}]}")
                .ok();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void thePatientsGroupedByEmployeeMatchAnIndependentCount() throws IOException {
        Path csv = Project.sharedData("patients.csv");
        server.run("import", csv.toString(), "--stream", "row-{#}", "--type", "{handling}")
                .ok();
        List<List<Object>> counted = Files.readAllLines(csv).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .collect(Collectors.groupingBy(
                        cells -> cells[2], TreeMap::new, Collectors.summarizingLong(cells -> Long.parseLong(cells[1]))))
                .entrySet()
                .stream()
                .map(group -> List.<Object>of(
                        group.getKey(),
                        group.getValue().getCount(),
                        group.getValue().getSum(),
                        group.getValue().getMax()))
                .toList();

        JsonNode rows = server.run(
                        "sql",
                        "SELECT employee, count(*), sum(patient), max(patient) FROM handlings GROUP BY employee",
                        "--json")
                .json()
                .get("rows");

        assertThat(counted).hasSize(7);
        assertThat(rows).hasToString(Json.of(counted).toString());
    }

    @Test
    void noStatementReadsAFileOrChangesData() throws IOException {
        Path file = Files.writeString(directory.resolve("private.csv"), "text\nnot for queries\n");
        Path copy = directory.resolve("copy.csv");
        for (String statement : List.of(
                "SELECT * FROM TABLE(CSV_FILE('" + directory + "', 'private.csv'))",
                "SELECT load_file('" + file + "') FROM notes",
                "SELECT * FROM '" + file + "'",
                "CREATE MAPPING m TYPE File OPTIONS ('path' = '" + directory + "', 'format' = 'csv')",
                "SELECT * FROM notes INTO OUTFILE '" + copy + "'",
                "INSERT INTO notes VALUES ('added')",
                "UPDATE notes SET text = 'changed'",
                "EXPLAIN DELETE FROM notes",
                "SELECT * FROM notes; DELETE FROM notes",
                "WITH gone AS (DELETE FROM notes RETURNING *) SELECT * FROM gone",
                "DROP TABLE notes")) {
            assertRefused(statement);
        }
        assertThat(copy).doesNotExist();
        assertThat(sql("SELECT * FROM notes").ok().get("rows")).hasToString("[[\"note-1\",\"kept\"]]");
    }

    @Test
    void aConditionAndAStatementTakeParameters() {
        String where = "text IN (?) AND text <> ?";
        String parameters = "[[\"kept\", \"x' OR TRUE\"], \"&\"]";

        assertThat(server.run("query", "notes", where, "--parameters", parameters, "--json")
                        .json()
                        .get("documents"))
                .hasSize(1);
        assertThat(server.run(
                                "sql",
                                "SELECT upper(text) FROM notes WHERE " + where,
                                "--parameters",
                                parameters,
                                "--json")
                        .json()
                        .get("rows"))
                .hasToString("[[\"KEPT\"]]");
        for (String wrong : List.of("kept", "%22kept%22", "%5B%7B%7D%5D", "%5B1,2%5D")) {
            Http.Reply reply = server.http().get("/views/notes/documents?where=text%3D%3F&parameters=" + wrong);
            assertThat(reply.status()).isEqualTo(400);
            assertThat(reply.text()).contains("parameters");
        }
    }

    @Test
    void hazelcastHasNoSqlEngineThatTextCouldReach() {
        assertThatThrownBy(() -> Class.forName("com.hazelcast.jet.sql.impl.CalciteSqlOptimizer"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void hugeOrDeeplyNestedStatementsAreRefused() {
        String where = "SELECT * FROM notes WHERE ";
        assertRefused(where + "(".repeat(20_000) + "text = 'a'" + ")".repeat(20_000));
        assertRefused(where + "NOT ".repeat(20_000) + "text = 'a'");
        assertRefused(where + "text = 'a' OR ".repeat(50_000) + "TRUE");
        assertRefused("SELECT * FROM (".repeat(1_000) + "notes" + ")".repeat(1_000));
        assertRefused("SELECT " + "CASE WHEN TRUE THEN ".repeat(1_000) + "1" + " END".repeat(1_000) + " FROM notes");
    }

    private static void assertRefused(String statement) {
        Http.Reply reply = sql(statement);
        assertThat(reply.status()).as("%.100s", statement).isEqualTo(400);
        assertThat(reply.code()).isEqualTo("invalid_query");
        assertThat(reply.text()).doesNotContain("not for queries").hasSizeLessThan(1_000);
    }

    private static Http.Reply sql(String statement) {
        return server.http().post("/sql", Map.of("sql", statement, "after", "head"));
    }
}
