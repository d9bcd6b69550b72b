package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.StoredBytes;
import dev.millrace.backend.Backend;
import dev.millrace.command.Entity;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.erasure.Erasure;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.AsOf;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Erasure on the real stores. */
class ErasureTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final After HEAD = After.HEAD.waitingUpTo(PATIENCE);

    /** No part of it recurs, so that a store's compression leaves it as it is. */
    private static final String SECRET = "zq7xk2jw9vbf4hym";

    private static final String TAG = "guest:" + SECRET;

    record Said(String words) {}

    record Talk(String words) {}

    private static final View<Talk> PEOPLE =
            talk("people").field(Field.text("words")).searchable();
    private static final View<Talk> ROOM =
            talk("room").key(event -> "all").field(Field.text("words")).searchable();
    private static final View<Talk> GUESTS = talk("guests").keyByTag("guest:");
    private static final View<Talk> PICKY = View.of("picky", Talk.class).on(Said.class, (old, said) -> {
        throw new IllegalStateException(said.words);
    });
    private static final Entity<Talk> PERSON = Entity.of("person-", Talk.class).on(Said.class, ErasureTest::plus);

    @TempDir
    Path data;

    @ParameterizedTest
    @EnumSource
    void noCopyIsLeftAndNothingElseChanges(Stack stack) throws Exception {
        try (Site site = stack.fresh()) {
            Millrace.Builder builder =
                    site.builder(data).view(PEOPLE).view(ROOM).view(GUESTS).view(PICKY);
            try (Millrace millrace = builder.start()) {
                fill(millrace);
            }
            try (Millrace millrace = builder.start()) {
                millrace.view(ROOM).after(HEAD).search("hello");
                assertThat(holders(site)).as("what holds it before").isNotEmpty();

                Erasure receipt = millrace.erasures().eraseTag(TAG);
                assertThat(receipt.events()).isEqualTo(2);
                assertThat(Json.of(receipt).toString()).doesNotContain(SECRET);
                assertThat(millrace.view(PEOPLE).after(HEAD).get("person-1")).contains(new Talk("hello"));
                assertThat(millrace.view(PEOPLE).after(HEAD).search(SECRET).hits())
                        .isEmpty();
                assertThat(millrace.view(ROOM)
                                .asOf(AsOf.position(receipt.position()))
                                .get("all")
                                .orElseThrow()
                                .words)
                        .doesNotContain(SECRET);
                assertThat(millrace.entity(PERSON).get("2").orElseThrow().words).doesNotContain(SECRET);

                millrace.erasures().purge();
                millrace.erasures().await(receipt.id(), PATIENCE);

                assertThat(holders(site)).isEmpty();
                assertThat(millrace.view(ROOM).after(HEAD).get("all")).contains(new Talk("hello" + " la".repeat(250)));
                assertThat(millrace.view(GUESTS).after(HEAD).get(SECRET)).isEmpty();
                for (ViewStatus view : millrace.views()) {
                    assertThat(millrace.control(view.name()).verify().differences())
                            .isEmpty();
                }
            }
        }
    }

    @Test
    void aCommandRunsAgainIfWhatItLoadedIsErasedAndALateRetryDoesNot() {
        try (Millrace millrace = Millrace.builder().data(data).start()) {
            Position first = millrace.decide("one", command -> command.append(PERSON, "1", new Said(SECRET)));
            List<Talk> loaded = new ArrayList<>();
            millrace.decide(command -> {
                loaded.add(command.load(PERSON, "1"));
                if (loaded.size() == 1) {
                    millrace.erasures().eraseStream("person-1");
                }
                command.append(PERSON, "1", new Said("again"));
            });
            assertThat(loaded).containsExactly(new Talk(SECRET), null);

            millrace.erasures().purge();
            millrace.erasures().await(millrace.erasures().list(null, 1).get(0).id(), PATIENCE);
            assertThat(millrace.decide("one", command -> command.append(PERSON, "1", new Said(SECRET))))
                    .isEqualTo(first);
            assertThat(millrace.entity(PERSON).get("1")).contains(new Talk("again"));
        }
    }

    @Test
    void aPurgeWaitsForASearchStoreThatTheSiteUsedBefore() throws Exception {
        try (Site site = new Site(
                Deployments.freshName(), Backend.EMBEDDED, Backend.EMBEDDED, Servers.ELASTICSEARCH.address())) {
            Millrace.Builder onServer = site.builder(data).view(PEOPLE);
            try (Millrace millrace = onServer.start()) {
                millrace.log().append("person-1", Expected.none(), new Said(SECRET));
                assertThat(millrace.view(PEOPLE).after(HEAD).search(SECRET).hits())
                        .hasSize(1);
            }
            String id;
            try (Millrace millrace = onServer.search(Backend.EMBEDDED).start()) {
                id = millrace.erasures().eraseStream("person-1").id();
                millrace.erasures().purge();
                eventually(() -> assertThat(
                                millrace.erasures().find(id).orElseThrow().waitingFor())
                        .singleElement()
                        .asString()
                        .contains(site.search()));
            }
            try (Millrace millrace = onServer.start()) {
                millrace.erasures().await(id, PATIENCE);
                assertThat(holders(site)).isEmpty();
                String next = millrace.erasures().eraseStream("person-2").id();
                millrace.erasures().purge();
                millrace.erasures().forgetSite("main");
                millrace.erasures().await(next, PATIENCE);
            }
        }
    }

    @Test
    void forgettingASiteDeletesWhatItLeftInTheEmbeddedStore() throws Exception {
        Millrace.Builder builder = Millrace.builder().data(data).view(PEOPLE);
        try (Millrace millrace = builder.start()) {
            millrace.log().append("person-1", Expected.none(), new Said(SECRET));
            assertThat(millrace.view(PEOPLE).after(HEAD).search(SECRET).hits()).hasSize(1);
        }
        try (Millrace millrace = builder.site("eu").start()) {
            String id = millrace.erasures().eraseStream("person-1").id();
            millrace.erasures().purge();
            eventually(
                    () -> assertThat(millrace.erasures().find(id).orElseThrow().waitingFor())
                            .singleElement()
                            .asString()
                            .contains("site main"));
            millrace.erasures().forgetSite("main");
            millrace.erasures().await(id, PATIENCE);
            assertThat(StoredBytes.filesWith(data, SECRET)).isEmpty();
        }
    }

    @Test
    void aTagInVeryManyStreamsIsOneErasure() {
        int streams = Project.size(12_000, 200_000);
        try (Millrace millrace =
                Millrace.builder().data(data).view(talk("people")).start()) {
            for (int from = 0; from < streams; from += 1_000) {
                millrace.log()
                        .appendAll(IntStream.range(from, from + 1_000)
                                .mapToObj(n -> Append.of(
                                        "person-" + n,
                                        Expected.none(),
                                        NewEvent.of(new Said("x")).withTags(TAG)))
                                .toList());
            }
            Erasure receipt = millrace.erasures().eraseTag(TAG);
            assertThat(receipt.streams()).hasSize(streams);
            assertThat(millrace.erasures().list(null, 10))
                    .extracting(Erasure::events)
                    .containsExactly((long) streams);
            assertThat(millrace.view("people").after(HEAD).query(Query.all()).documents())
                    .isEmpty();
            millrace.erasures().purge();
            millrace.erasures().await(receipt.id(), PATIENCE);
            assertThat(millrace.log().events(Filter.ALL)).hasSize(streams).allMatch(Event::erased);
        }
    }

    /** Leaves the secret in events, documents, keys, indexes, a previous generation, a snapshot, a hold and a problem. */
    private static void fill(Millrace millrace) {
        millrace.log()
                .append(
                        "person-1",
                        Expected.none(),
                        NewEvent.of(new Said(SECRET)).withTags(TAG),
                        new Said("hello"));
        millrace.log()
                .append(
                        "person-2",
                        Expected.none(),
                        NewEvent.of(new Said(SECRET)).withTags(TAG).withMetadata(Map.of("by", SECRET)),
                        Collections.nCopies(250, new Said("la")));
        assertThat(millrace.entity(PERSON).get("2").orElseThrow().words).contains(SECRET);
        millrace.control("room").rebuild();

        EventConsumer failing = millrace.consume(ConsumerDefinition.of("failing")
                .keyByTag("guest:")
                .on(Said.class, said -> {
                    if (said.words.equals(SECRET)) {
                        throw new IllegalStateException(SECRET);
                    }
                }));
        eventually(() -> assertThat(failing.status().heldStreams()).isOne());
        eventually(
                () -> assertThat(millrace.control("room").status().previous()).isNotNull());
        eventually(() -> assertThat(millrace.control("picky").problems(9))
                .anyMatch(problem -> problem.message().contains(SECRET)));
    }

    /** Returns the files, tables, collections and indexes in which the secret is found. */
    private List<String> holders(Site site) throws Exception {
        List<String> found = new ArrayList<>(StoredBytes.filesWith(data, SECRET));
        for (String address : Stream.of(site.log(), site.documents()).distinct().toList()) {
            found.addAll(StoredBytes.placesWith(address, site.name(), SECRET));
        }
        if (site.hasSearchServer()) {
            for (String index : site.indexes()) {
                site.searchServer().send("POST", "/" + index + "/_refresh", null);
                if (site.searchServer()
                        .get("/" + index + "/_search?size=1000")
                        .ok()
                        .toString()
                        .contains(SECRET)) {
                    found.add(index);
                }
            }
        }
        return found;
    }

    private static View<Talk> talk(String name) {
        return View.of(name, Talk.class).streams("person-").on(Said.class, ErasureTest::plus);
    }

    private static Talk plus(Talk old, Said said) {
        return new Talk(old == null ? said.words : old.words + " " + said.words);
    }
}
