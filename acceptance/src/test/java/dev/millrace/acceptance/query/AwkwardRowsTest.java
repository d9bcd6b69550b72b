package dev.millrace.acceptance.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.index.Hits;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Project;
import dev.millrace.view.After;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dates and arrays as other programs write them, in the real grid and index. */
class AwkwardRowsTest {
    private static final View<Json> ROWS = View.of("things", Json.class)
            .latest()
            .field(Field.date("at").indexed())
            .field(Field.keyword("lines.sku").indexed())
            .field(Field.number("lines.qty"))
            .searchable();

    @Test
    void gridAndIndexGiveTheRightAnswerOrAProblem(@TempDir Path data) throws IOException {
        try (Millrace millrace = Millrace.builder().data(data).view(ROWS).start()) {
            for (String line :
                    Files.readAllLines(Project.root().resolve("acceptance/src/test/resources/query/rows.jsonl"))) {
                Json row = Json.parse(line);
                millrace.log()
                        .append(JsonCodec.tree(row).get("key").asText(), Expected.none(), NewEvent.of("Row", row));
            }
            ViewReader<Json> rows = millrace.view(ROWS).after(After.HEAD.waitingUpTo(Duration.ofMinutes(1)));

            Map.of(
                            "at IS NOT NULL", "a b c i j",
                            "at = '2024-03-20T09:00:00Z'", "j",
                            "at >= TIMESTAMP '2024-03-31 00:00:00'", "a")
                    .forEach((condition, keys) -> {
                        Query query = Query.where(condition);
                        assertThat(rows.query(query).documents())
                                .extracting(Keyed::key)
                                .containsExactly(keys.split(" "));
                        assertThat(rows.search("", query).hits())
                                .extracting(Hits.Hit::key)
                                .containsExactly(keys.split(" "));
                    });
            assertThat(millrace.control("things").problems(100))
                    .extracting(Problem::key)
                    .containsExactlyInAnyOrder("d", "e", "f", "g", "h", "k", "l");
            assertThat(millrace.sql("SELECT lines.sku, sum(lines.qty) FROM things GROUP BY lines.sku")
                            .rows())
                    .hasToString("[[A, 8], [B, 9], [null, null]]");
            assertThat(millrace.sql("SELECT sum(lines.qty) FROM things WHERE lines.sku = 'A'")
                            .rows())
                    .hasToString("[[8]]");
        }
    }
}
