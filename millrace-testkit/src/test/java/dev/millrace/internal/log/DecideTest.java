package dev.millrace.internal.log;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.failure.Code;
import dev.millrace.internal.command.Decider;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.Tagged;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecideTest {

    record Added(int amount, String to) implements Tagged {
        @Override
        public Set<String> tags() {
            return Set.of("to:" + to);
        }
    }

    record Noted(long seen) {}

    private static final Entity<Long> TOTALS =
            Entity.of("total-", Long.class).on(Added.class, (sum, added) -> (sum == null ? 0 : sum) + added.amount());
    private static final Entity<Long> BY_TAG =
            Entity.byTag("to:", Long.class).initially(() -> 0L).on(Added.class, (sum, added) -> sum + added.amount());

    @AutoClose
    private final CountedLog stored = new CountedLog();

    private final Decider decider = stored.decider(Events.of());
    private final AtomicInteger runs = new AtomicInteger();

    static Stream<Function<Command, Long>> reads() {
        return Stream.of(
                command -> Objects.requireNonNullElse(command.load(TOTALS, "a"), 0L),
                command -> command.load(BY_TAG, "a"),
                command -> command.fold(
                        Criteria.tag("to:a"),
                        0L,
                        (sum, event) -> sum + event.data(Added.class).amount()),
                command -> command.exists(Criteria.ofTypes(Added.class)) ? 5L : 0L);
    }

    @ParameterizedTest
    @MethodSource("reads")
    void whatWasFoundMissingAndOnlyReadIsGuarded(Function<Command, Long> read) {
        decider.decide(null, command -> {
            command.append("notes", new Noted(read.apply(command)));
            if (runs.incrementAndGet() == 1) {
                stored.log.append("total-a", Expected.any(), new Added(5, "a"));
            }
        });

        assertThat(stored.log.events("notes").map(event -> event.data(Noted.class)))
                .containsExactly(new Noted(5));
    }

    @ParameterizedTest
    @MethodSource("reads")
    void otherEventsCauseNoSecondRunAndACommandSeesItsOwn(Function<Command, Long> read) {
        decider.decide(null, command -> {
            runs.incrementAndGet();
            assertThat(read.apply(command)).isZero();
            command.append(TOTALS, "a", new Added(5, "a"));
            assertThat(read.apply(command)).isEqualTo(5);
            stored.log.append("other", Expected.any(), new Noted(0));
        });

        assertThat(runs).hasValue(1);
    }

    @Test
    void racingCommandsLoseNoUpdate() {
        List<Decider> members = List.of(decider, stored.decider(Events.of()));
        IntStream.range(0, 32)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 10; i++) {
                                members.get(n % 2)
                                        .decide(
                                                null,
                                                command -> command.append(
                                                        "s" + n,
                                                        new Added(1, "a"),
                                                        new Noted(command.load(BY_TAG, "a"))));
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(stored.log
                        .events(Filter.types(Noted.class))
                        .map(event -> event.data(Noted.class).seen()))
                .isEqualTo(LongStream.range(0, 320).boxed().toList());
    }

    @Test
    void aCommandThatReadsMuchGetsItsTurnAmongBusyOnes() {
        var isDone = new AtomicBoolean();
        var busy = CompletableFuture.runAsync(
                () -> {
                    while (!isDone.get()) {
                        decider.decide(null, command -> command.append(TOTALS, "0", new Added(1, "a")));
                    }
                },
                task -> new Thread(task).start());
        try {
            decider.decide(null, command -> {
                IntStream.range(0, 300).forEach(n -> command.load(TOTALS, Integer.toString(n)));
                if (runs.incrementAndGet() == 1) {
                    Position read = stored.log.head();
                    await().until(() -> stored.log.head().isAfter(read));
                }
                command.append("notes", new Noted(0));
            });
        } finally {
            isDone.set(true);
            busy.join();
        }

        // One append may have been on its way when the turn was taken.
        assertThat(runs).hasValueBetween(2, 3);
    }

    @Test
    void severalThreadsOfOneCommandLoseNoEvent() {
        for (int round = 0; round < 20; round++) {
            decider.decide(
                    null,
                    command -> IntStream.range(0, 900).parallel().forEach(n -> command.append("notes", new Noted(n))));
        }

        assertThat(stored.log.events("notes")).hasSize(18_000);
    }

    @Test
    void aCommandOfWhichAPartIsARepeatIsRefusedWhole() {
        for (String to : List.of("a", "b")) {
            Consumer<Command> transfer = command -> {
                command.load(TOTALS, "a");
                command.append(TOTALS, "a", NewEvent.of(new Added(-10, "a")).withId(to));
                command.append(TOTALS, to, new Added(10, to));
            };
            Position first = decider.decide(null, transfer);

            assertFails(Code.EVENT_ID_REUSED, () -> decider.decide(null, transfer))
                    .contains("give the command one");
            assertThat(stored.log.head()).isEqualTo(first);
        }
    }

    @Test
    void anOwnEventIsStoredAsItWasSeen() {
        var seen = new AtomicReference<Event>();
        decider.decide(null, command -> {
            command.append(TOTALS, "a", new Added(1, "a"));
            seen.set(command.<Event>fold(Criteria.tag("to:a"), null, (none, event) -> event));
            stored.now.set(Instant.EPOCH.plusSeconds(5));
        });

        assertThat(NewEvent.copyOf(stored.log.last("total-a").orElseThrow())).isEqualTo(NewEvent.copyOf(seen.get()));
    }

    @Test
    void aHandlerThatThrowsIsNamedWithItsEvent() {
        stored.log.append("total-a", Expected.any(), new Added(1, "a"));
        Entity<Long> careless = Entity.of("total-", Long.class).on(Added.class, (sum, added) -> sum + 1);

        assertFails(Code.INVALID_INPUT, () -> decider.reader(careless).get("a"))
                .contains("NullPointerException", "event 0 of stream total-a");
    }

    @Test
    void aCommandThatAlwaysLosesGivesUp() {
        assertFails(
                        Code.VERSION_CONFLICT,
                        () -> decider.decide(null, command -> {
                            runs.incrementAndGet();
                            command.load(TOTALS, "a");
                            command.append("notes", new Noted(0));
                            stored.log.append("total-a", Expected.any(), new Added(1, "a"));
                        }))
                .contains("30 runs", "decideAttempts");

        assertThat(runs).hasValue(Decider.DEFAULT_ATTEMPTS);
        assertThat(stored.log.last("notes")).isEmpty();
    }

    @Test
    void aRetryHasNoSecondEffectThoughItWouldMakeOtherEvents() {
        Consumer<Command> decision =
                command -> command.append("notes-" + runs.incrementAndGet(), new Noted(System.nanoTime()));

        Position first = decider.decide("c1", decision);

        assertThat(stored.decider(Events.of()).decide("c1", decision))
                .isEqualTo(first)
                .isEqualTo(stored.log.head());
        assertThat(runs).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"appends", "refuses", "does nothing"})
    void aRetryThatOverlapsItsOriginalGetsThatOnesAnswer(String then) {
        var original = new AtomicReference<Position>();

        Position retry = decider.decide("c1", command -> {
            original.set(decider.decide("c1", twin -> twin.append("notes", new Noted(1))));
            stored.log.append("other", Expected.any(), new Noted(2));
            switch (then) {
                case "appends" -> command.append("notes", new Noted(3));
                case "refuses" -> throw new IllegalStateException("noted already");
                default -> {}
            }
        });

        assertThat(retry).isEqualTo(original.get());
        assertThat(stored.log.events("notes")).hasSize(1);
    }

    @Test
    void aRefusalIsPassedOnAndStoresNothing() {
        var kept = new AtomicReference<Command>();

        assertFails(
                Code.NOT_FOUND,
                () -> decider.decide("c1", command -> {
                    kept.set(command);
                    command.append("notes", new Noted(1));
                    command.require(TOTALS, "a");
                }));

        assertThat(stored.log.head()).isEqualTo(Position.START);
        assertFails(Code.WRONG_STATE, () -> kept.get().append("notes", new Noted(1)));
    }

    @Test
    void eventsCarryWhatCausedThem() {
        decider.decide(
                "c1", command -> command.append("s", NewEvent.of(new Noted(1)).withMetadata(Map.of("by", "ada"))));
        Event first = stored.log.last("s").orElseThrow();
        decider.decide("c2", command -> {
            command.causedBy(first);
            command.append("s", new Noted(2));
        });
        Event second = stored.log.last("s").orElseThrow();
        stored.log.append(
                "s", Expected.any(), NewEvent.of(new Noted(3)).causedBy(second).withMetadata(Map.of("by", "bo")));

        assertThat(stored.log
                        .events("s")
                        .map(event -> event.correlationId().orElseThrow() + " "
                                + event.causationId().orElseThrow()))
                .containsExactly("c1 c1", "c1 " + first.id(), "c1 " + second.id());
        assertThat(first.metadata().toString()).contains("ada");
    }
}
