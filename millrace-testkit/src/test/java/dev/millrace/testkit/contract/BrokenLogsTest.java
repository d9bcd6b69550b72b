package dev.millrace.testkit.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.MemoryLog;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the contract has teeth: each fault fails a test that the sound log passes. */
class BrokenLogsTest {
    enum Fault {
        IGNORES_EXPECTED_VERSIONS(LogContract::everyExpectationIsEnforced, "write", arguments -> {
            var batch = (Batch) arguments[0];
            arguments[0] = new Batch(
                    batch.guards().stream()
                            .map(guard -> new Batch.Guard(guard.stream(), -1, Long.MAX_VALUE))
                            .toList(),
                    batch.entries(),
                    batch.absent());
        }),
        IGNORES_CONDITIONS(
                LogContract::aConditionFailsExactlyIfAMatchFollowsItsPosition,
                "write",
                arguments -> arguments[0] = unconditional((Batch) arguments[0])),
        INDEXES_NO_TAGS(
                LogContract::randomQueriesFindWhatAScanFinds,
                "write",
                arguments -> rewrite(
                        arguments,
                        entry -> new Batch.Entry(
                                entry.guard(),
                                entry.step(),
                                entry.id(),
                                entry.isIdFresh(),
                                entry.type(),
                                Set.of(),
                                entry.body()))),
        FORGETS_IDS(
                LogContract::aRetryGetsItsFirstAnswerEvenAfterARestart,
                "write",
                arguments -> rewrite(
                        arguments,
                        entry -> new Batch.Entry(
                                entry.guard(),
                                entry.step(),
                                UUID.randomUUID().toString(),
                                true,
                                entry.type(),
                                entry.tags(),
                                entry.body()))),
        ROUNDS_NUMBERS(
                LogContract::everyDigitAndCharacterComesBack,
                "write",
                arguments -> rewrite(arguments, entry -> replace(entry, "9007199254740993", "9007199254740992"))),
        FOLDS_CASE(
                LogContract::awkwardIdsStayDistinct,
                "readStream",
                arguments -> arguments[0] = new StreamId(arguments[0].toString().toLowerCase(Locale.ROOT))),
        SKIPS_AN_EVENT_BETWEEN_READS(
                LogContract::aTailingReaderMissesNothingOfConcurrentWriters,
                "read",
                arguments -> arguments[0] = new Position(((Position) arguments[0]).major() + 2, 0)),
        RESUMES_AT_THE_START_OF_AN_APPEND(
                LogContract::aReaderResumesInTheMiddleOfALargeAppend,
                "read",
                arguments -> arguments[0] = ((Position) arguments[0]).major() < 1_000 ? Position.START : arguments[0]),
        IGNORES_THE_BYTE_LIMIT(
                LogContract::readsOfLargeEventsAreCutByBytes, "read", arguments -> arguments[3] = Integer.MAX_VALUE);

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        private final Consumer<LogContract> test;

        private final String method;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Consumer<Object[]> tamper;

        Fault(Consumer<LogContract> test, String method, Consumer<Object[]> tamper) {
            this.test = test;
            this.method = method;
            this.tamper = tamper;
        }
    }

    @ParameterizedTest
    @EnumSource
    void theContractFailsOnALogThat(Fault fault) {
        var memory = new MemoryLog();
        var contract = new LogContract() {
            @Override
            protected LogStore open() {
                return broken(memory.reopen(), fault.method, fault.tamper);
            }
        };

        assertThatThrownBy(() -> fault.test.accept(contract)).isInstanceOf(AssertionError.class);
        contract.closeLogs();
    }

    @Test
    void theContractFailsOnALogThatChecksBeforeItLocks() {
        var memory = new MemoryLog();
        var twoHaveChecked = new CountDownLatch(2);
        Consumer<Object[]> checksEarly = arguments -> {
            var batch = (Batch) arguments[0];
            if (memory.find(batch.absent(), 1, 1).events().isEmpty()) {
                arguments[0] = unconditional(batch);
                twoHaveChecked.countDown();
                await().until(() -> twoHaveChecked.getCount() == 0);
            }
        };
        var contract = new LogContract() {
            @Override
            protected LogStore open() {
                return broken(memory.reopen(), "write", checksEarly);
            }
        };

        assertThatThrownBy(contract::ofManyClaimsOfOneNameOneWins)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("to have value");
        contract.closeLogs();
    }

    private static Batch unconditional(Batch batch) {
        return new Batch(batch.guards(), batch.entries(), List.of());
    }

    private static LogStore broken(LogStore sound, String tampered, Consumer<Object[]> tamper) {
        return (LogStore) Proxy.newProxyInstance(
                LogStore.class.getClassLoader(), new Class<?>[] {LogStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals(tampered)) {
                        tamper.accept(arguments);
                    }
                    return method.invoke(sound, arguments);
                });
    }

    private static void rewrite(Object[] arguments, UnaryOperator<Batch.Entry> change) {
        var batch = (Batch) arguments[0];
        arguments[0] =
                new Batch(batch.guards(), batch.entries().stream().map(change).toList(), batch.absent());
    }

    private static Batch.Entry replace(Batch.Entry entry, String from, String to) {
        byte[] body = new String(entry.body(), ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
        return new Batch.Entry(
                entry.guard(), entry.step(), entry.id(), entry.isIdFresh(), entry.type(), entry.tags(), body);
    }
}
