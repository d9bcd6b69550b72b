package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.StoredBytes;
import dev.millrace.backend.Backend;
import dev.millrace.command.Entity;
import dev.millrace.erasure.Retention;
import dev.millrace.failure.Code;
import dev.millrace.log.Append;
import dev.millrace.log.AsOf;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Subscription;
import dev.millrace.testsupport.Project;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Retention on the real stores. */
class RetentionTest {
    private static final After HEAD = After.HEAD.waitingUpTo(Duration.ofMinutes(3));
    private static final View<Price> PRICES =
            View.of("prices", Price.class).streams("price-").latest();

    record Price(int wave, String noise) {}

    @TempDir
    Path data;

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource(names = {"EMBEDDED", "POSTGRES_ELASTICSEARCH"})
    void withOneEventForEachStreamTheLogLevelsOffAndVersionsGoOn(Stack stack) throws Exception {
        int streams = Project.size(1_000, 10_000);
        int waves = Project.size(8, 20);
        int bytes = Project.size(3_000, 500);
        List<Long> sizes = new ArrayList<>();
        try (Site site = stack.fresh();
                Millrace millrace = site.builder(data)
                        .retention(Retention.maxCount("price-", 1))
                        .view(PRICES)
                        .start()) {
            for (int wave = 0; wave < waves; wave++) {
                write(millrace.log(), streams, wave, bytes);
                // Retention works on each wave while the next is written.
                long kept = wave - 1L;
                eventually(() -> assertThat(millrace.log()
                                .read("price-" + (streams - 1), Range.forward())
                                .events()
                                .get(0)
                                .version()
                                .value())
                        .isGreaterThanOrEqualTo(kept));
                sizes.add(sizeOfLog(site));
            }
            eventually(() -> assertThat(millrace.log().events(Filter.ALL)).hasSize(streams));
            System.out.println("The log's size after each wave, on " + stack + ": " + sizes);
            assertThat(Collections.max(sizes)).as("the largest of %s", sizes).isLessThan(7L * streams * (bytes + 300));

            assertThat(millrace.log().last("price-7").orElseThrow().version().value())
                    .isEqualTo(waves - 1);
            assertThat(millrace.view(PRICES).after(HEAD).get("price-7").orElseThrow().wave)
                    .isEqualTo(waves - 1);
            assertThat(millrace.control("prices").verify())
                    .extracting("checked", "found")
                    .containsExactly((long) streams, 0L);
        }
    }

    @Test
    void whatNeedsDeletedEventsIsRefusedWithTheCure() {
        Entity<Price> price = Entity.of("price-", Price.class).on(Price.class, (old, next) -> next);
        View<Price> first = View.of("first", Price.class).on(Price.class, (old, next) -> old == null ? next : old);
        Millrace.Builder builder = Millrace.builder().data(data);
        Millrace.Builder shortening = builder.retention(Retention.maxCount("price-", 1));
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> shortening.view(first).start().close())
                .contains("view first", "history: partial");
        try (Millrace millrace = shortening.view(PRICES).start()) {
            Position old = millrace.log()
                    .append("price-1", Expected.none(), new Price(0, ""))
                    .position();
            millrace.log().append("price-1", Expected.any(), new Price(1, ""));
            eventually(() -> assertThat(millrace.log().events("price-1")).hasSize(1));
            assertFails(Code.HISTORY_EXPIRED, () -> millrace.decide(command -> command.load(price, "1")))
                    .contains("price-1");
            assertFails(
                    Code.HISTORY_EXPIRED,
                    () -> millrace.view(PRICES).asOf(AsOf.position(old)).get("price-1"));
            try (Subscription fromTheStart = millrace.log().subscribe(Position.START, Filter.ALL)) {
                assertThat(fromTheStart.poll(Duration.ofMinutes(1))).hasSize(1);
            }
        }
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> builder.view(first).start().close())
                .as("once the rule has been removed")
                .contains("price-");
    }

    private void write(Log log, int streams, int wave, int bytes) {
        for (int from = 0; from < streams; from += 500) {
            log.appendAll(IntStream.range(from, from + 500)
                    .mapToObj(n -> {
                        var noise = new byte[bytes * 3 / 4];
                        random.nextBytes(noise);
                        return Append.of(
                                "price-" + n,
                                wave == 0 ? Expected.none() : Expected.version(wave - 1),
                                new Price(wave, Base64.getEncoder().encodeToString(noise)));
                    })
                    .toList());
        }
    }

    /** The vacuum stands for autovacuum, which comes only once a minute. */
    private long sizeOfLog(Site site) throws SQLException {
        if (site.log().equals(Backend.EMBEDDED)) {
            return StoredBytes.sizeOf(data.resolve("log"));
        }
        String table = "millrace_" + site.name() + ".log_events";
        try (Connection connection = StoredBytes.connect(site.log());
                Statement vacuum = connection.createStatement()) {
            vacuum.execute("VACUUM " + table);
            return Long.parseLong(StoredBytes.column(connection, "SELECT pg_total_relation_size('" + table + "')")
                    .get(0));
        }
    }
}
