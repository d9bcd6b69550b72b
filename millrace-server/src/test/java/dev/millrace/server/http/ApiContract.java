package dev.millrace.server.http;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Retention;
import dev.millrace.erasure.SiteStatus;
import dev.millrace.failure.Code;
import dev.millrace.index.FacetCount;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.json.Json;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Page;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Streams;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.query.Where;
import dev.millrace.source.SourceStatus;
import dev.millrace.view.After;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.History;
import dev.millrace.view.Live;
import dev.millrace.view.Part;
import dev.millrace.view.Revision;
import dev.millrace.view.Verification;
import dev.millrace.view.Versioned;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What an application sees of {@link MillraceApi}, which is the same for the embedded library and for the client. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiContract {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final After HEAD = After.HEAD.waitingUpTo(PATIENCE);
    private static final String ODD = " a/b\\c?d=e&f#g%2F+;,:'\"..é😀 ";
    private static final Instant NOON = Instant.parse("2024-01-31T12:00:00.123456789Z");

    record Paid(BigDecimal amount) {}

    record Cents(long cents) {}

    record Refunded(int count) {}

    /** {@link #MODULE} writes it as a string. */
    record Sku(String code) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Sku {}

        @Override
        public String toString() {
            return code;
        }
    }

    record Stocked(Sku sku) {}

    record Item(String name, BigDecimal price, Instant at, List<String> labels) {}

    record Named(String name) {}

    record Claim(String owner) {}

    static final Module MODULE = new SimpleModule().addSerializer(Sku.class, ToStringSerializer.instance);

    static final Events EVENTS = Events.of(Paid.class, Refunded.class)
            .alias("Charged", Paid.class)
            .upcast("Charged", 1, Cents.class, old -> new Paid(BigDecimal.valueOf(old.cents(), 2)))
            .alias("Undone", Refunded.class, "refund-");

    private static final View<Item> ITEMS = View.of("items", Item.class)
            .streams("item-")
            .onEvent("Item", (old, event) -> event.data(Item.class))
            .onEvent("Broken", (old, event) -> {
                throw new IllegalStateException("cannot fold this");
            })
            .field(Field.text("name"))
            .field(Field.number("price"))
            .field(Field.date("at"))
            .field(Field.keyword("labels"))
            .searchable();

    private static final CollectionDefinition<Claim> CLAIMS = CollectionDefinition.of("claims", Claim.class)
            .ttl(Duration.ofHours(1))
            .field(Field.keyword("owner"));

    private static final Entity<BigDecimal> BALANCE = Entity.of("account-", BigDecimal.class)
            .initially(() -> BigDecimal.ZERO)
            .on(Paid.class, (sum, paid) -> sum.add(paid.amount()));

    private Millrace engine;
    private MillraceApi api;
    private Log log;

    /** Gives the engine whatever it needs beyond the views and collections. */
    abstract Millrace.Builder engine(Millrace.Builder builder);

    /** Returns what the application uses, which knows {@link #EVENTS} and {@link #MODULE}. */
    abstract MillraceApi open(Millrace started);

    @BeforeAll
    void start(@TempDir Path data) {
        engine = engine(Millrace.builder()
                        .data(data)
                        .view(ITEMS)
                        .collection(CLAIMS)
                        .retention(Retention.maxCount("price-", 1)))
                .start()
                .awaitReady(PATIENCE);
        api = open(engine);
        log = api.log();
        item("item-kettle", "blue kettle", "19.90", "home", "it's");
        item("item-lamp", "desk lamp", "9007199254740993.10", "home");
        item("item-" + ODD, "red kettle", "1E+2");
    }

    @AfterAll
    void stop() {
        api.close();
        engine.close();
    }

    @Test
    void anEventReadsBackWithEveryDigitAndCharacter() {
        Json data = Json.parse("{\"n\":9007199254740993.10,\"e\":1e999,\"t\":\"\\u0000\\ud800\",\"d\":" + "[".repeat(99)
                + "]".repeat(99) + "}");
        NewEvent json = NewEvent.of(ODD, data)
                .withId(ODD)
                .withTags("z", ODD)
                .withTime(NOON)
                .withMetadata(Map.of("by", ODD));
        Appended done = log.append(
                ODD,
                Expected.none(),
                json,
                NewEvent.of("Bytes", Payload.binary(new byte[] {0, -1})),
                NewEvent.of("Nothing", null));

        List<Event> events = log.events(ODD).toList();
        assertThat(done).isEqualTo(new Appended(new Version(2), events.get(2).position(), 3));
        assertThat(events).isEqualTo(engine.log().events(ODD).toList());
        assertThat(NewEvent.copyOf(events.get(0))).isEqualTo(json);
        assertThat(log.append(ODD, Expected.none(), json).appended()).isZero();
        assertThat(log.event(ODD, new Version(1))).contains(events.get(1));
        assertThat(log.streams(" a/", "É😀", null, 5))
                .isEqualTo(new Streams(List.of(new Streams.Listed(new StreamId(ODD), new Version(2))), null));
        assertThat(log.last(ODD)).contains(events.get(2));
        assertThat(log.events(Filter.types(ODD).withStream(ODD).withTags(List.of(ODD))))
                .containsExactly(events.get(0));
        assertThat(log.events(Filter.streams(ODD.substring(0, ODD.length() - 2))))
                .isEqualTo(events);
        assertThat(log.events(Filter.types(""))).isEmpty();
        assertThat(log.read(ODD, Range.<Version>backward().limit(2)))
                .isEqualTo(new Page<>(List.of(events.get(2), events.get(1)), Version.FIRST, false));
    }

    @Test
    void whatIsAbsentIsEmptyAndWhatIsUnknownFails() {
        var far = new Version(Long.MAX_VALUE);
        assertThat(log.read("absent", Range.forward(far))).isEqualTo(new Page<>(List.of(), far, true));
        assertThat(log.read("absent", Range.backward())).isEqualTo(new Page<Version>(List.of(), null, true));
        assertThat(log.last("absent")).isEmpty();
        assertThat(api.view(ITEMS).get("absent")).isEmpty();
        assertThat(api.collection(CLAIMS).get("absent")).isEmpty();
        assertThat(api.erasures().find("absent")).isEmpty();
        assertFails(Code.NOT_FOUND, () -> api.view("absent").get("key"));
        assertFails(Code.NOT_FOUND, () -> api.collection("absent").get("key"));
        assertFails(Code.NOT_FOUND, () -> api.control("absent").status());
        assertFails(Code.NOT_FOUND, () -> api.consumer("absent"));
        assertFails(Code.NOT_FOUND, () -> api.sourceControl("absent"));
        assertFails(Code.UNKNOWN_POSITION, () -> log.subscribe(new Position(1L << 60, 0), Filter.ALL));
        assertFails(Code.INVALID_INPUT, () -> log.last(".."));
        assertFails(
                Code.TOO_LARGE, () -> log.append("big", Expected.any(), Collections.nCopies(1_001, new Refunded(1))));
    }

    @Test
    void conflictsAreTypedAndHaveTheirFields() {
        log.append(
                "conflict",
                Expected.none(),
                NewEvent.of(new Refunded(1)).withId("1").withTags("taken"));

        var behind = catchThrowableOfType(
                VersionConflictException.class, () -> log.append("conflict", Expected.version(7), new Refunded(2)));
        var missing = catchThrowableOfType(
                VersionConflictException.class, () -> log.append("conflict-2", Expected.exists(), new Refunded(2)));

        assertThat(List.of(behind.stream(), behind.expected(), behind.actual()))
                .containsExactly(new StreamId("conflict"), Expected.version(7), Optional.of(Version.FIRST));
        assertThat(behind)
                .hasMessage(
                        new VersionConflictException(behind.stream(), behind.expected(), Version.FIRST).getMessage());
        assertThat(List.of(missing.expected(), missing.actual())).containsExactly(Expected.exists(), Optional.empty());
        assertThatThrownBy(() -> log.appendIf(AppendCondition.noMatch(Criteria.tag("taken")), "other", new Refunded(2)))
                .isInstanceOf(ConditionFailedException.class);
        assertFails(
                Code.EVENT_ID_REUSED,
                () -> log.append(
                        "conflict", Expected.any(), NewEvent.of(new Refunded(2)).withId("1")));
    }

    @Test
    void asynchronousAppendsKeepTheirOrderAndFailSingly() {
        List<CompletableFuture<Appended>> sent = new ArrayList<>();
        for (int n = 0; n < 50; n++) {
            sent.add(log.appendAsync("ordered", n == 20 ? Expected.none() : Expected.any(), new Refunded(n)));
        }
        log.append("ordered", Expected.version(48), new Refunded(50));

        assertThatThrownBy(sent.get(20)::join).hasCauseInstanceOf(VersionConflictException.class);
        assertThat(sent.get(21).join().version()).isEqualTo(new Version(20));
        assertThat(log.events("ordered").map(event -> event.data(Refunded.class).count()))
                .isEqualTo(IntStream.rangeClosed(0, 50)
                        .filter(n -> n != 20)
                        .boxed()
                        .toList());
        assertThat(api.async().log().last("ordered").join()).isEqualTo(log.last("ordered"));
    }

    @Test
    void aliasesUpcastersAndModulesApply() {
        log.append(
                "old-1",
                Expected.none(),
                NewEvent.of("Charged", new Cents(150)).withTags("old"),
                new Stocked(new Sku("k1")));
        log.append(
                "old-2",
                Expected.none(),
                NewEvent.of("Undone", Map.of("count", 1)).withTags("undone"));
        Criteria refunds = Criteria.tag("undone").types(Refunded.class);

        assertThat(log.query(Criteria.tag("old").types(Paid.class)).events())
                .singleElement()
                .satisfies(event -> assertThat(event.data(Paid.class)).isEqualTo(new Paid(new BigDecimal("1.50"))));
        assertThat(log.last("old-1").orElseThrow().data()).hasToString("{\"sku\":\"k1\"}");

        // The alias is for other streams, so that event is no refund.
        log.appendIf(
                AppendCondition.noMatch(refunds),
                "refund-1",
                NewEvent.of("Undone", Map.of("count", 2)).withTags("undone"));
        assertThat(log.query(refunds, Position.START, 1).events())
                .extracting(event -> event.data(Refunded.class))
                .containsExactly(new Refunded(2));
        assertThat(log.readAll(
                                Filter.types(Refunded.class).withTags(List.of("undone")),
                                Range.<Position>forward().limit(1))
                        .events())
                .extracting(Event::type)
                .containsExactly("Refunded");
        assertFails(
                Code.CONDITION_FAILED,
                () -> log.appendIf(AppendCondition.noMatch(refunds), "refund-1", new Refunded(3)));
    }

    @Test
    void aDecisionIsRunAgainIfItIsOvertakenAndCountsOnce() {
        List<BigDecimal> seen = new ArrayList<>();
        Consumer<Command> doubling = command -> {
            seen.add(command.load(BALANCE, "race"));
            if (seen.get(seen.size() - 1).signum() == 0) {
                log.append("account-race", Expected.any(), new Paid(BigDecimal.TEN));
            }
            command.append(BALANCE, "race", new Paid(seen.get(seen.size() - 1)));
        };

        Position done = api.decide("double", doubling);

        assertThat(api.decide("double", doubling)).isEqualTo(done);
        assertThat(seen).containsExactly(BigDecimal.ZERO, BigDecimal.TEN);
        assertThat(api.entity(BALANCE).get("race")).contains(BigDecimal.valueOf(20));
    }

    @Test
    void anErasureReachesReadsSnapshotsAndDecisionsUnderWay() {
        log.append(
                "account-gone",
                Expected.none(),
                Collections.nCopies(150, new Paid(BigDecimal.ONE)),
                NewEvent.of(new Paid(BigDecimal.TEN)).withTags("who:ada"),
                new Paid(BigDecimal.ONE));
        assertThat(api.entity(BALANCE).get("gone")).contains(BigDecimal.valueOf(161));

        // Through the engine, so that a client is not told of it.
        Erasure receipt = engine.erasures().eraseTag("who:ada");
        assertThat(api.entity(BALANCE).get("gone")).contains(BigDecimal.valueOf(151));
        assertThat(log.event("account-gone", new Version(150)).orElseThrow())
                .matches(Event::erased)
                .isEqualTo(engine.log().event("account-gone", new Version(150)).orElseThrow());
        assertThat(api.erasures().find(receipt.id()))
                .map(Erasure::streams)
                .contains(Map.of("account-gone", List.of(150L)));
        assertFails(Code.NOT_CAUGHT_UP, () -> api.erasures().await(receipt.id(), Duration.ZERO));

        log.append("account-small", Expected.none(), new Paid(BigDecimal.TEN));
        api.decide(command -> {
            BigDecimal balance = command.load(BALANCE, "small");
            if (balance.signum() > 0) {
                api.erasures().eraseStream("account-small");
            }
            command.append(BALANCE, "small", new Paid(balance));
        });
        assertThat(api.entity(BALANCE).get("small")).contains(BigDecimal.ZERO);
        assertThat(api.erasures().list(null, 1))
                .singleElement()
                .satisfies(last -> assertThat(last.streams()).containsOnlyKeys("account-small"));
        assertThat(api.erasures()
                        .eraseAgain(receipt.streams(), receipt.recordedUpTo(), List.of())
                        .events())
                .isZero();
        assertThat(api.erasures().sites()).extracting(SiteStatus::name).containsExactly("main");
    }

    @Test
    void aSubscriptionGivesTheBacklogAndThenNewEvents() {
        log.append("sub-1", Expected.none(), NewEvent.of("Charged", new Cents(1)), new Refunded(1));
        Filter filter = Filter.types(Paid.class).withStreams("sub-");
        var published = new Received<>(log.publisher(Position.START, filter));
        Subscription subscription = log.subscribe(Position.START, filter);
        List<Event> backlog = new ArrayList<>();
        while (!subscription.isCaughtUp()) {
            backlog.addAll(subscription.poll(PATIENCE));
        }
        CompletableFuture<List<Event>> next = CompletableFuture.supplyAsync(() -> subscription.poll(PATIENCE));
        log.append("sub-2", Expected.none(), new Paid(BigDecimal.ONE));

        assertThat(backlog).extracting(Event::type).containsExactly("Paid");
        assertThat(next.join()).containsExactly(log.last("sub-2").orElseThrow());
        assertThat(List.of(published.next(), published.next()))
                .containsExactly(backlog.get(0), next.join().get(0));
        published.cancel();

        CompletableFuture<List<Event>> idle =
                CompletableFuture.supplyAsync(() -> subscription.poll(Duration.ofDays(1)));
        subscription.close();
        assertThat(idle).succeedsWithin(PATIENCE).isEqualTo(List.of());
    }

    @Test
    void aSubscriberFromTheStartTakesWhatRetentionHasLeftAndAnyOtherIsTold() {
        Position first = log.append("price-kept", Expected.none(), NewEvent.of("Priced", 0))
                .position();
        // So that the first batch ends before what is deleted.
        Stream.of("filler-1", "filler-2")
                .forEach(stream ->
                        log.append(stream, Expected.none(), Collections.nCopies(600, NewEvent.of("Filler", 0))));
        log.append("price-cut", Expected.none(), NewEvent.of("Priced", 1), NewEvent.of("Priced", 2));
        await().atMost(PATIENCE)
                .until(() -> log.event("price-cut", Version.FIRST).isEmpty());

        var left = new Received<>(log.publisher(Position.START, Filter.streams("price-")));
        assertThat(List.of(left.next().data(), left.next().data())).containsExactly(Json.of(0), Json.of(2));
        left.cancel();
        assertFails(Code.HISTORY_EXPIRED, () -> log.subscribe(first, Filter.streams("price-")));
    }

    @Test
    void aViewIsReadByKeyAndAsItWas() {
        Position first = item("item-past", "old", "1");
        Position second = item("item-past", "new", "2");
        ViewReader<Item> items = api.view(ITEMS).after(After.of(second).waitingUpTo(PATIENCE));

        assertThat(items.getVersioned("item-past"))
                .contains(new Versioned<>(
                        "item-past", new Revision(2), second, new Item("new", BigDecimal.valueOf(2), NOON, List.of())));
        assertThat(items.get("item-" + ODD)).map(Item::name).contains("red kettle");
        assertThat(items.asOf(first).get("item-past")).map(Item::name).contains("old");
        assertThat(items.asOf(Instant.MAX).get("item-past")).map(Item::name).contains("new");
        assertThat(items.asOf(Instant.MIN).get("item-past")).isEmpty();
        assertThat(api.control("items").history("item-past", 5))
                .extracting(Event::position)
                .containsExactly(second, first);
        History newest = api.control("items").history("item-past", null, 1);
        assertThat(api.control("items").history("item-past", newest.cursor(), 1).steps())
                .containsExactly(
                        new History.Step(log.event("item-past", Version.FIRST).orElseThrow(), History.Effect.CHANGED));
        assertThat(api.async()
                        .view("items", Named.class)
                        .after(second)
                        .get("item-past")
                        .join())
                .contains(new Named("new"));
    }

    @Test
    void aReaderWhoseTypeDoesNotFitIsRefused() {
        record Wider(String name, BigDecimal price, Instant at, List<String> labels, String colour) {}
        record Mistyped(int name) {}
        After now = After.ANY.waitingUpTo(Duration.ZERO);
        View<Wider> wider = View.of("items", Wider.class).streams("item-").latest();
        api.view(ITEMS).after(HEAD).get("item-lamp");

        assertFails(
                        Code.DEFINITION_CONFLICT,
                        () -> api.view("items", Wider.class).get("item-lamp"))
                .contains("colour");
        assertFails(Code.INVALID_INPUT, () -> api.view("items", Mistyped.class).get("item-lamp"))
                .contains("item-lamp");
        assertFails(Code.DEFINITION_CONFLICT, () -> api.view(wider).query(Query.all()))
                .contains("colour was added");
        assertFails(
                Code.NOT_CAUGHT_UP, () -> api.view(wider.version(2)).after(now).get("item-lamp"));

        ViewReader<Named> converting = api.view(View.of("items", Named.class)
                .version(2)
                .latest()
                .convertingFrom(1, Item.class, old -> new Named("was " + old.name())));
        assertThat(converting.get("item-lamp")).contains(new Named("was desk lamp"));
        assertFails(Code.NOT_CAUGHT_UP, () -> converting.after(now).query(Query.where("name = 'desk lamp'")));
    }

    @Test
    void aParkedKeyHasItsProblem() {
        log.append("item-broken", Expected.none(), NewEvent.of("Broken", null));

        var parked = catchThrowableOfType(
                DocumentParkedException.class, () -> api.view(ITEMS).after(HEAD).get("item-broken"));

        assertThat(parked.problem().message()).contains("cannot fold this");
        assertThat(api.control("items").problems(10)).containsExactly(parked.problem());
    }

    @Test
    void aQueryTakesItsValuesAsData() {
        ViewReader<Item> items = api.view(ITEMS).after(HEAD);
        List<String> many = Stream.concat(
                        IntStream.range(0, 5_000).mapToObj(n -> "item-" + n), Stream.of("item-" + ODD))
                .toList();

        assertThat(keys(items, Where.text("labels").is("it's"))).containsExactly("item-kettle");
        assertThat(keys(items, Where.field("labels", Sku.class).is(new Sku("it's"))))
                .containsExactly("item-kettle");
        assertThat(keys(items, Where.text("labels").is("x' OR 'a' = 'a"))).isEmpty();
        assertThat(keys(
                        items,
                        Where.number("price")
                                .is(new BigDecimal("9007199254740993.1"))
                                .and(Where.date("at").is(NOON))))
                .containsExactly("item-lamp");
        assertThat(keys(items, Where.number("price").is(9007199254740993L))).isEmpty();
        assertThat(keys(items, Where.key().in(many))).containsExactly("item-" + ODD);
        assertFails(Code.INVALID_QUERY, () -> items.query(Query.where("name = ?", Map.of())));
        assertFails(Code.INVALID_QUERY, () -> items.query(Query.all().cursor("")));

        Query home = Query.where("labels = ?", "home").orderBy("price desc").limit(1);
        assertThat(items.query(home.cursor(items.query(home).cursor())).documents())
                .extracting(Keyed::key)
                .containsExactly("item-kettle");
    }

    @Test
    void aSearchHasItsFacetsHighlightsAndCorrections() {
        Search search = Search.best("ketle")
                .facet("labels")
                .facet("price", 20, 50.5)
                .facet("at", NOON)
                .highlight()
                .limit(1);

        Hits<Item> hits = api.view(ITEMS).after(HEAD).search(search);
        Hits<Item> direct = engine.view(ITEMS).after(HEAD).search(search);

        assertThat(hits.total()).isEqualTo(2);
        assertThat(hits.facets()).isEqualTo(direct.facets()).containsOnlyKeys("labels", "price", "at");
        assertThat(hits.corrected()).isEqualTo(Map.of("ketle", List.of("kettle")));
        assertThat(hits.hits())
                .isEqualTo(direct.hits())
                .allMatch(hit -> hit.highlights().containsKey("name"));
        assertThat(api.view(ITEMS).search(search.cursor(hits.cursor())).hits())
                .hasSize(1)
                .doesNotContainAnyElementsOf(hits.hits());
    }

    @Test
    void liveQueriesAndSearchesGiveThePresentPageAndEachChangedOne() {
        ViewReader<Named> items = api.view("items", Named.class).after(HEAD);
        var pages = new Received<>(items.live(Query.where("labels = ?", new Sku("live"))));
        var hits =
                new Received<>(items.live(Search.of("").where("labels = 'live'").facet("price", 5)));
        assertThat(pages.next().page().documents()).isEmpty();
        assertThat(hits.next().page().total()).isZero();

        Position written = item("item-live", "vase", "7", "live");

        Live<Documents<Named>> changed = pages.nextThat(
                state -> state.isCurrent() && !state.page().documents().isEmpty());
        assertThat(changed.page().documents()).containsExactly(new Keyed<>("item-live", new Named("vase")));
        assertThat(written.isAfter(changed.position())).isFalse();
        assertThat(hits.nextThat(state -> state.page().total() == 1)
                        .page()
                        .facets()
                        .get("price"))
                .contains(new FacetCount(null, BigDecimal.valueOf(5), null, 1));
        pages.cancel();
        hits.cancel();
        assertFails(Code.INVALID_QUERY, () -> new Received<>(items.live(Query.where("colour = 1"))).next());
    }

    @Test
    void theCellsOfAStatementKeepTheirClasses() {
        record Row(BigDecimal price, Instant at, List<String> labels) {}
        String select =
                "SELECT price, at, labels, CAST(at AS text), price > 20, NULL FROM items WHERE name LIKE ? AND at > ? ORDER BY price";
        List<Object> parameters = List.of("%kettle", LocalDate.of(2024, 1, 1));

        Rows rows = api.sql(select, parameters, HEAD);

        assertThat(rows.rows())
                .isEqualTo(engine.sql(select, parameters, HEAD).rows())
                .hasSize(2);
        assertThat(rows.rows().get(0).get(1)).isEqualTo(NOON);
        assertThat(api.sql(Row.class, select, parameters, HEAD).get(0).labels()).containsExactly("home", "it's");
        assertFails(Code.INVALID_QUERY, () -> api.sql("SELECT FROM"));

        api.collection("claims")
                .put("json", Json.parse("{\"owner\":\"json\",\"more\":{\"time\":\"noon\"},\"list\":[1.0]}"));
        assertThat(api.sql("SELECT more, list FROM claims WHERE owner = 'json'").rows())
                .containsExactly(List.of(Json.parse("{\"time\":\"noon\"}"), Json.parse("[1.0]")));
    }

    @Test
    void aCollectionHasItsConditionsAndExpiries() {
        DocumentCollection<Claim> claims = api.collection(CLAIMS);
        Instant late = Instant.parse("2999-01-01T00:00:00.123Z");
        Entry<Claim> first = claims.put(Put.of(ODD, new Claim("ada")), Precondition.absent());

        var taken = catchThrowableOfType(
                PreconditionFailedException.class,
                () -> claims.put(Put.of(ODD, new Claim("bob")), Precondition.absent()));
        assertThat(taken.current())
                .contains(new Entry<>(ODD, Json.of(first.document()), first.expiresAt(), first.etag()));
        assertThat(taken.current(Claim.class)).contains(first.document());
        assertThat(first.expiresAt()).isNotNull();
        assertThat(claims.getFresh(ODD)).contains(first);
        for (Precondition unmet :
                List.of(Precondition.etag(), Precondition.etag("*"), Precondition.etag("x\",\"" + first.etag()))) {
            assertFails(Code.PRECONDITION_FAILED, () -> claims.delete(ODD, unmet));
        }

        assertThat(claims.put(
                                Put.of(ODD, new Claim("eve")).expiring(Expiry.NEVER),
                                Precondition.etag("other", first.etag()))
                        .expiresAt())
                .isNull();
        assertThat(claims.put(Put.of("late", new Claim("eve")).expiring(Expiry.at(late)))
                        .expiresAt())
                .isEqualTo(late);
        claims.putAll(List.of(
                Put.of("bulk-1", new Claim("eve")).ttl(Duration.ofDays(365_000)),
                Put.of("bulk-2", new Claim("bob")).expiring(Expiry.NEVER)));
        claims.delete("late", Precondition.present());

        assertThat(claims.query(Query.where("owner = ?", "eve")).documents())
                .extracting(Keyed::key)
                .containsExactly(ODD, "bulk-1");
        assertThat(api.collection("claims", Claim.class)
                        .get("bulk-2")
                        .orElseThrow()
                        .expiresAt())
                .isNull();
        assertThat(claims.scan(null, 100)).isEqualTo(engine.collection(CLAIMS).scan(null, 100));
    }

    @Test
    void aViewIsOperated() {
        engine.apply(View.of("operated", Json.class)
                .streams("operated-")
                .latest()
                .field(Field.keyword("a").indexed()));
        ViewControl view = api.control("operated");
        view.pause(Part.BUILD);
        view.throttle(Part.GRID, 1e7 / 3);

        assertFails(Code.WRONG_STATE, () -> view.rebuild(7));
        ViewStatus building = view.rebuild(1);
        assertFails(Code.WRONG_STATE, () -> view.cancel(1));
        assertThat(building.paused()).containsExactly(Part.BUILD);
        assertThat(building.throttles()).isEqualTo(Map.of(Part.GRID, 1e7 / 3));
        assertThat(building.fields()).containsExactly(Field.keyword("a").indexed());
        assertThat(view.unthrottle(Part.GRID).throttles()).isEmpty();
        assertFails(Code.INVALID_INPUT, () -> view.throttle(Part.GRID, Double.NaN));

        view.resume(Part.BUILD);
        await().atMost(PATIENCE).until(() -> view.status().generation() == 2);
        assertThat(view.status().previous()).isEqualTo(new ViewStatus.Previous(1, 1));
        assertFails(Code.WRONG_STATE, view::cancel);
        assertThat(view.verify()).isEqualTo(new Verification(0, 0, 0, List.of(), false));
        var pages = new Received<>(api.view("operated").after(HEAD).live(Query.all()));
        assertThat(pages.next().page().documents()).isEmpty();
        view.drop();
        assertFails(Code.NOT_FOUND, () -> pages.nextThat(state -> false));
        assertThat(api.views()).extracting(ViewStatus::name).containsExactly("items");
    }

    @Test
    void aConsumerAndASourceAreOperated() {
        log.append("mail-" + ODD, Expected.none(), new Refunded(1));
        try (EventConsumer running = engine.consume("mailer", Filter.streams("mail-"), event -> {
            throw new IOException("no such mailbox");
        })) {
            ConsumerControl mailer = api.consumer("mailer");
            await().atMost(PATIENCE).until(() -> mailer.status().heldStreams() == 1);
            assertFails(Code.NOT_CAUGHT_UP, () -> mailer.awaitCaughtUp(Duration.ZERO))
                    .contains("no such mailbox");
            mailer.skip(mailer.problems(1).get(0));
            assertFails(Code.WRONG_STATE, () -> mailer.skip("mail-" + ODD));
            mailer.awaitCaughtUp(PATIENCE);
            mailer.pause();
            mailer.throttle(0.5);
            mailer.reset(Position.START);
            assertThat(api.consumers()).singleElement().matches(status -> status.paused() && status.throttle() == 0.5);
            assertThat(running.status().position()).isEqualTo(Position.START);
            mailer.reset(Position.END);
            mailer.drop();
        }
        engine.declareSources(List.of(new IdleSource("idle")));
        assertThat(api.sourceControl("idle").pause().state()).isEqualTo(SourceStatus.State.PAUSED);
        assertThat(api.sources()).extracting(SourceStatus::name).containsExactly("idle");
        api.sourceControl("idle").drop();
        assertThat(api.sources()).isEmpty();
    }

    private Position item(String stream, String name, String price, String... labels) {
        return log.append(stream, Expected.any(), new Item(name, new BigDecimal(price), NOON, List.of(labels)))
                .position();
    }

    private static List<String> keys(ViewReader<Item> items, Where condition) {
        return items.query(Query.where(condition)).documents().stream()
                .map(Keyed::key)
                .toList();
    }
}
