package dev.millrace.internal.log;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.command.Entity;
import dev.millrace.command.EntityReader;
import dev.millrace.failure.Code;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.log.Events;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {

    record Added(int amount) {}

    record Total(long sum) {}

    record Wider(long sum, long count) {}

    static final class Forgetful {
        public long sum;
        transient long count;
    }

    static final class Card {
        public long spent;
    }

    static final class Wallet {
        public Map<String, Card> cards = new HashMap<>();
        public Card current = new Card();
    }

    record Cap(long most) {}

    private static final NewEvent ONE = NewEvent.of(new Added(1)).withTags("t-1");

    @AutoClose
    private final CountedLog stored = new CountedLog();

    private final Decider decider = stored.decider(Events.of());

    private static Entity<Total> totals(boolean byTag, int factor) {
        return (byTag ? Entity.byTag("t-", Total.class) : Entity.of("t-", Total.class))
                .initially(() -> new Total(0))
                .on(Added.class, (total, added) -> new Total(total.sum() + (long) factor * added.amount()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongEntityReadsAFewHundredEventsOnceItHasASnapshot(boolean byTag) {
        stored.fill("t-1", 100_000, ONE);
        assertThat(decider.reader(totals(byTag, 1)).get("1")).contains(new Total(100_000));

        EntityReader<Total> restarted = stored.decider(Events.of()).reader(totals(byTag, 1));
        for (int more = 70; more <= 700; more += 70) {
            stored.fill("t-1", 70, ONE);
            var expected = new Total(100_000 + more);
            assertThat(stored.readBy(() -> assertThat(restarted.get("1")).contains(expected)))
                    .isLessThan(300);
        }
    }

    @Test
    void nothingThatHasChangedUsesAnOldSnapshot() {
        stored.fill("t-1", 1_000, ONE);
        decider.reader(totals(false, 1)).get("1");

        assertThat(decider.reader(Entity.of("t-", Wider.class)
                                .initially(() -> new Wider(0, 0))
                                .on(
                                        Added.class,
                                        (old, added) -> new Wider(old.sum() + added.amount(), old.count() + 1)))
                        .get("1"))
                .contains(new Wider(1_000, 1_000));
        assertThat(decider.reader(totals(false, 2)).get("1")).contains(new Total(2_000));
        assertThat(stored.readBy(
                        () -> decider.reader(totals(false, 1).version(2)).get("1")))
                .isGreaterThan(999);
        Decider upcasting = stored.decider(Events.of(Added.class).upcast("Added", 1, data -> data));
        assertThat(stored.readBy(() -> upcasting.reader(totals(false, 1)).get("1")))
                .isGreaterThan(999);

        assertThat(stored.readBy(() -> decider.reader(totals(false, 1)).get("1")))
                .as("versions keep their own")
                .isLessThan(300);
    }

    @Test
    void twoFoldsThatBeginAlikeKeepTheirOwnSnapshots() {
        stored.fill("t-1", 500, ONE);
        stored.fill("t-1", 500, new Added(3));
        Entity<Long> base = Entity.of("t-", Long.class).initially(() -> 0L);

        assertThat(decider.reader(base.on(Added.class, (count, added) -> count + 1))
                        .get("1"))
                .contains(1_000L);
        assertThat(decider.reader(base.on(Added.class, (sum, added) -> sum + added.amount()))
                        .get("1"))
                .contains(2_000L);
    }

    @Test
    void whatAHandlerHasCapturedTellsItsSnapshotsApart() {
        stored.fill("t-1", 1_000, ONE);
        Function<Cap, Entity<Long>> capped = cap -> Entity.of("t-", Long.class)
                .initially(() -> 0L)
                .on(Added.class, (sum, added) -> Math.min(cap.most(), sum + 1));
        Function<LongUnaryOperator, Entity<Long>> ruled = rule -> Entity.of("t-", Long.class)
                .initially(() -> 0L)
                .on(Added.class, (sum, added) -> rule.applyAsLong(sum + 1));

        assertThat(decider.reader(capped.apply(new Cap(200))).get("1")).contains(200L);
        assertThat(decider.reader(capped.apply(new Cap(300))).get("1")).contains(300L);
        assertThat(stored.readBy(
                        () -> decider.reader(capped.apply(new Cap(200))).get("1")))
                .isLessThan(300);
        assertThat(decider.reader(ruled.apply(sum -> Math.min(sum, 400))).get("1"))
                .contains(400L);
        assertThat(decider.reader(ruled.apply(sum -> Math.min(sum, 500))).get("1"))
                .contains(500L);
    }

    @ParameterizedTest
    @CsvSource({"plain, 0", "shared, 1", "lru, 1", "view, 0"})
    void stateThatWouldBehaveOtherwiseGetsNoSnapshot(String kind, int refusals) {
        stored.fill("t-1", 200, ONE);
        decider.reader(Entity.of("t-", Wallet.class)
                        .initially(() -> {
                            var wallet = new Wallet();
                            wallet.cards = kind.equals("lru") ? new LinkedHashMap<>(4, 1, true) : wallet.cards;
                            wallet.cards.put("visa", kind.equals("shared") ? wallet.current : new Card());
                            wallet.cards =
                                    kind.equals("view") ? Collections.unmodifiableMap(wallet.cards) : wallet.cards;
                            return wallet;
                        })
                        .on(Added.class, (wallet, added) -> {
                            wallet.current.spent++;
                            return wallet;
                        }))
                .get("1");

        assertThat(stored.refusals).hasSize(refusals);
    }

    @Test
    void aChangeToCodeThatAHandlerCallsVoidsTheSnapshot(@TempDir Path directory) throws Exception {
        stored.fill("t-1", 500, ONE);
        stored.fill("t-1", 500, new Added(3));

        assertThat(deploy(directory.resolve("a"), "amount")).isEqualTo(2_000);
        assertThat(deploy(directory.resolve("b"), "Math.min(amount, 2)")).isEqualTo(1_500);
        long before = stored.eventsRead.get();
        assertThat(deploy(directory.resolve("c"), "amount")).isEqualTo(2_000);
        assertThat(stored.eventsRead.get() - before).isLessThan(300);
    }

    @Test
    void stateThatJsonWouldChangeGetsNoSnapshot() {
        stored.fill("t-1", 1_000, ONE);
        EntityReader<Forgetful> forgetful = decider.reader(
                Entity.of("t-", Forgetful.class).initially(Forgetful::new).on(Added.class, (state, added) -> {
                    state.sum += added.amount();
                    state.count++;
                    return state;
                }));
        EntityReader<Object> untyped = decider.reader(
                Entity.of("t-", Object.class).initially(() -> 0L).on(Added.class, (sum, added) -> (Long) sum + 1));

        for (int load = 0; load < 2; load++) {
            assertThat(forgetful.get("1").orElseThrow().count).isEqualTo(1_000);
            assertThat(untyped.get("1")).contains(1_000L);
        }
        assertThat(stored.refusals).hasSize(4).first().asString().contains(".count");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotOfLostEventsIsNotUsed(boolean byTag) {
        stored.fill("t-1", 200, ONE);
        Runnable failOver = stored.memory.snapshot();
        stored.fill("t-1", 200, ONE);
        decider.reader(totals(byTag, 1)).get("1");
        failOver.run();
        stored.fill("t-1", 300, NewEvent.of(new Added(0)).withTags("t-1"));

        assertThat(decider.reader(totals(byTag, 1)).get("1")).contains(new Total(200));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEntityIsReadAsItWas(boolean byTag) {
        EntityReader<Total> totals = decider.reader(totals(byTag, 1));
        List<Position> heads = new ArrayList<>();
        for (int second = 1; second <= 3; second++) {
            stored.now.set(Instant.ofEpochSecond(second));
            stored.fill("t-1", 400, ONE);
            heads.add(stored.log.head());
            if (second == 2) {
                totals.get("1");
            }
        }

        for (int second = 1; second <= 3; second++) {
            assertThat(totals.asOf(heads.get(second - 1)).get("1")).contains(new Total(400L * second));
            assertThat(totals.asOf(Instant.ofEpochSecond(second)).get("1")).contains(new Total(400L * second));
        }
        assertThat(totals.asOf(Position.START).get("1")).contains(new Total(0));
        assertFails(
                Code.UNKNOWN_POSITION, () -> totals.asOf(new Position(5_000, 0)).get("1"));
    }

    @Test
    void aLoadHoldsOnePageAtATime() {
        stored.fill("t-1", 50_000, ONE);

        ReadScope scope = ReadScope.open(new ByteBudget(8 << 20), () -> false);
        try (scope) {
            assertThat(decider.reader(totals(false, 1)).get("1")).contains(new Total(50_000));
        }
    }

    /** Compiles an application whose handler calls a rule in another class, and loads its entity. */
    private long deploy(Path directory, String rule) throws Exception {
        Path source = Files.writeString(Files.createDirectories(directory).resolve("App.java"), """
                public class App {
                    public static final Object TOTALS = dev.millrace.command.Entity.of("t-", Long.class).initially(() -> 0L)
                            .onEvent("Added", (sum, event) -> sum + Rules.count(event.data(Added.class).amount()));
                    public record Added(int amount) {}
                }
                class Rules { static int count(int amount) { return %s; } }
                """.formatted(rule));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (var loader = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            var totals = (Entity<?>) loader.loadClass("App").getField("TOTALS").get(null);
            return (Long) stored.decider(Events.of()).reader(totals).get("1").orElseThrow();
        }
    }
}
