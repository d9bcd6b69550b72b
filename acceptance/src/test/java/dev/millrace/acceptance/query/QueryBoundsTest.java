package dev.millrace.acceptance.query;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Range;
import dev.millrace.query.Cache;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.server.config.Configuration;
import dev.millrace.view.After;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryBoundsTest {
    private static final String COSTLY =
            String.join(" OR ", Collections.nCopies(100, "text LIKE '%" + "a".repeat(900) + "b'"));
    private static final String SETTINGS = """
            queryTimeout: 1s
            views:
              notes: {fold: latest, fields: {text: keyword}}
              scanned: {fold: latest, fields: {text: keyword}, cache: none}
              indexed: {fold: latest, fields: {text: keyword}, cache: none, search: true}
            collections: {drafts: {fields: {text: keyword}}}
            """;

    @Test
    void everyWayToQueryHasTheTimeLimitAndSharesTheMemoryForReads(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), SETTINGS);
        try (Millrace millrace =
                Configuration.load(file, Map.of()).builder().start().awaitReady(Duration.ofMinutes(2))) {
            Json document = Json.of(Map.of("text", "a".repeat(500_000)));
            millrace.log().append("note", Expected.any(), NewEvent.of("Noted", document));
            millrace.collection("drafts").put("draft", document);
            After fresh = After.HEAD.waitingUpTo(Duration.ofMinutes(2));

            assertFails(
                    Code.QUERY_TIMEOUT,
                    () -> millrace.view("notes").after(fresh).query(Query.where(COSTLY)));
            assertFails(Code.QUERY_TIMEOUT, () -> millrace.collection("drafts").query(Query.where(COSTLY)));
            assertFails(
                    Code.QUERY_TIMEOUT,
                    () -> millrace.sql("SELECT __key FROM notes WHERE " + COSTLY, List.of(), fresh));

            assertFails(
                    Code.QUERY_TIMEOUT,
                    () -> millrace.view("scanned").after(fresh).query(Query.where(COSTLY)));
            millrace.view("indexed").after(fresh).search("");

            ByteBudget.Reservation others = ByteBudget.READS.share();
            others.take(ByteBudget.READS.largestShare());
            try {
                assertFails(Code.OVERLOADED, () -> millrace.view("scanned").query(Query.all()));
                assertFails(Code.OVERLOADED, () -> millrace.view("indexed").search(""));
                // The result is small, but the documents that the index brings are not.
                assertFails(Code.OVERLOADED, () -> millrace.sql("SELECT __key FROM indexed LIMIT 1", List.of(), fresh));
                assertFails(Code.OVERLOADED, () -> millrace.view("notes").query(Query.all()));
                assertFails(Code.OVERLOADED, () -> millrace.collection("drafts").query(Query.all()));
                assertFails(Code.OVERLOADED, () -> millrace.collection("drafts").scan(null, 10));
                assertFails(Code.OVERLOADED, () -> millrace.sql("SELECT text FROM notes", List.of(), fresh));
                assertFails(Code.OVERLOADED, () -> millrace.log().read("note", Range.forward()));
            } finally {
                others.release();
            }
            assertThat(ByteBudget.READS.used()).isZero();
        }
    }

    private static void assertFails(Code code, ThrowingCallable read) {
        assertThatThrownBy(read)
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    @Test
    void closingEndsAQueryThatIsUnderWay(@TempDir Path data) {
        CollectionDefinition<Json> texts = CollectionDefinition.of("texts", Json.class)
                .field(Field.keyword("s"))
                .cache(Cache.NONE);
        String slow = String.join(" OR ", Collections.nCopies(100, "s LIKE '%" + "a_".repeat(200) + "b%'"));
        FutureTask<Documents<Json>> query;
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .queryTimeout(Duration.ofDays(1))
                .collection(texts)
                .start()) {
            DocumentCollection<Json> collection = millrace.collection(texts);
            collection.putAll(IntStream.range(0, 4)
                    .mapToObj(n -> Put.of("k" + n, Json.of(Map.of("s", "a".repeat(900_000)))))
                    .toList());
            query = new FutureTask<>(() -> collection.query(Query.where(slow)));
            var caller = new Thread(query);
            caller.start();
            eventually(() -> assertThat(caller.getState()).isEqualTo(Thread.State.TIMED_WAITING));
        }

        assertThat(query)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withMessageContaining("has been closed");
    }
}
