package dev.millrace.acceptance.format;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.erasure.Erasure;
import dev.millrace.json.Json;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.query.Query;
import dev.millrace.server.config.Configuration;
import dev.millrace.testsupport.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A deployment with what the log has held since format 2: tags, commands, erasures, retention and a source. */
final class RemovalSample {
    private static final Instant MADE = Instant.parse("2020-02-03T04:05:06Z");
    private static final String SETTINGS = """
         erasure: {purgeEvery: 30d}
         retention: [{streams: price-, maxCount: 1}]
         sources: {tracks: {from: "%s"}}
         views:
           people: {streams: person-, fold: $event.data, cache: none}
           tracks: {source: tracks, fields: {name: text}, search: true}
         """;

    private RemovalSample() {}

    /** Returns a server with the source's table, whose rows are these values. */
    static PostgresServer database(String rows) {
        PostgresServer server = PostgresServer.logical();
        server.sql("CREATE TABLE tracks (id int PRIMARY KEY, name text); INSERT INTO tracks VALUES " + rows);
        return server;
    }

    static Configuration configuration(Site site, PostgresServer database, Path directory) throws IOException {
        return Sample.load(site.yaml() + SETTINGS.formatted(database.address()), directory);
    }

    /** Leaves one erasure done and one hidden, and the source paused. */
    static void make(Site site, PostgresServer database, Path directory) throws IOException {
        Clock past = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), MADE));
        try (Millrace millrace = configuration(site, database, directory)
                .builder()
                .clock(past)
                .start()
                .awaitReady(Sample.PATIENCE)) {
            for (String name : List.of("ada", "bo", "cy")) {
                millrace.decide(
                        "join-" + name,
                        command -> command.append(
                                "person-" + name,
                                NewEvent.of("Joined", Map.of("name", name)).withTags("club:chess", "person:" + name)));
            }
            millrace.log().append("price-tea", Expected.none(), NewEvent.of("Priced", 1), NewEvent.of("Priced", 2));
            eventually(() -> assertThat(
                            millrace.log().read("price-tea", Range.forward()).events())
                    .hasSize(1));
            millrace.view("tracks").after(Sample.CAUGHT_UP).search("");
            Erasure done = millrace.erasures().eraseTag("person:bo");
            millrace.erasures().purge();
            millrace.erasures().await(done.id(), Sample.PATIENCE);
            millrace.erasures().eraseStream("person-cy");
            millrace.sourceControl("tracks").pause();
            millrace.view("people").after(Sample.CAUGHT_UP).get("person-cy");
        }
    }

    /** Asserts what a backup holds too. */
    static void assertEvents(Millrace millrace) {
        assertThat(millrace.log()
                        .readAll(Filter.streams("person-"), Range.forward())
                        .events())
                .extracting(Event::erased)
                .containsExactly(false, true, true);
        assertThat(millrace.log()
                        .query(Criteria.tag("club:chess"), Position.START, 10)
                        .events())
                .extracting(event -> event.stream().value())
                .containsExactly("person-ada");
        assertThat(millrace.log().read("price-tea", Range.forward()).events())
                .extracting(event -> event.version().value(), Event::data)
                .containsExactly(tuple(1L, Json.of(2)));
        assertThat(millrace.decide("join-ada", command -> fail("the command was run again")))
                .isEqualTo(millrace.log().last("person-ada").orElseThrow().position());
        assertThat(millrace.view("people")
                        .after(Sample.CAUGHT_UP)
                        .query(Query.all())
                        .documents())
                .extracting(found -> found.key())
                .containsExactly("person-ada");
    }
}
