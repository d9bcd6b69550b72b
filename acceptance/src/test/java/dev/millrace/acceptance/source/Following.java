package dev.millrace.acceptance.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import dev.millrace.spi.source.Source;
import dev.millrace.testsupport.Project;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts and reads instances that follow sources. */
final class Following {
    static final After HEAD = After.HEAD.waitingUpTo(Duration.ofMinutes(Project.size(2, 60)));

    private Following() {}

    /** Returns a builder with the sources, and for each a view of its name that keeps the rows as they are. */
    static Millrace.Builder following(Path data, Source... sources) {
        Millrace.Builder builder = Millrace.builder().data(data);
        for (Source source : sources) {
            builder = builder.source(source)
                    .view(View.of(source.name(), Json.class).source(source.name()));
        }
        return builder;
    }

    /** Returns all of a view's documents, once it has all that was committed. */
    static Map<String, JsonNode> documents(Millrace millrace, String view) {
        Map<String, JsonNode> documents = new TreeMap<>();
        String cursor = null;
        do {
            Documents<Json> page =
                    millrace.view(view).after(HEAD).query(new Query(null, List.of(), null, 4_096, cursor));
            page.documents().forEach(each -> documents.put(each.key(), JsonCodec.tree(each.document())));
            cursor = page.cursor();
        } while (cursor != null);
        return documents;
    }

    /** Asserts that a view holds a table whose key is {@code id}. */
    static void assertCopies(Millrace millrace, Database database, String table) {
        assertThat(documents(millrace, table))
                .isEqualTo(database.documents("SELECT id, to_jsonb(t) FROM " + table + " t"));
    }

    /** Returns a statement that makes {@code probe(id)}: a function for {@code where} that runs a test, and passes for immutable. */
    static String probe(String test) {
        return "CREATE FUNCTION probe(n int) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$BEGIN RETURN " + test
                + "; END$$";
    }

    /** Returns how many of the log's events are in a source's streams. */
    static long events(Millrace millrace, String source) {
        return millrace.log().events(Filter.streams(source + "/")).count();
    }
}
