package dev.millrace.internal.log.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class LogPagesTest {
    private static final Event EVENT = new Event(
            new StreamId("s"),
            Version.FIRST,
            new Position(1, 0),
            "id",
            "T",
            Instant.EPOCH,
            Instant.EPOCH,
            Payload.binary(new byte[100_000]),
            Json.EMPTY_OBJECT);

    private final ByteBudget budget = new ByteBudget(1 << 20);
    private final CountDownLatch reading = new CountDownLatch(1);
    private final LogReader endless = (LogReader) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {LogReader.class}, (log, read, arguments) -> {
                reading.countDown();
                return List.of(EVENT);
            });

    @Test
    void aScanForATypoLetsOtherReadsInAndStopsOnceItsCallerHasGone() throws InterruptedException {
        var permits = new Semaphore(1, true);
        var hasGone = new AtomicBoolean();
        var scan = CompletableFuture.supplyAsync(() -> {
            try (var scope = ReadScope.open(budget, hasGone::get)) {
                return scope.withPermit(
                        permits, Duration.ofMinutes(1), () -> LogPages.ofLog(endless, event -> false, Range.forward()));
            }
        });
        reading.await();
        assertThat(permits.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        permits.release();
        hasGone.set(true);
        assertThatThrownBy(() -> scan.get(1, TimeUnit.MINUTES)).hasMessageContaining("caller has gone");
        assertThat(permits.availablePermits()).isOne();
    }

    @Test
    void aPageThatOutgrowsTheMemoryIsRefusedAndNeverCutShort() {
        ReadScope scope = ReadScope.open(budget, () -> false);
        try (scope) {
            assertThatThrownBy(() -> LogPages.ofLog(endless, null, Range.forward()))
                    .hasMessageContaining("lower limit");
            assertThatThrownBy(() -> LogPages.ofStream(endless, EVENT.stream(), Range.forward()))
                    .hasMessageContaining("lower limit");
        }
    }
}
