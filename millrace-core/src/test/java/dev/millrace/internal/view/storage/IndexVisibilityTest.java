package dev.millrace.internal.view.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexVisibilityTest {
    private final IndexVisibility visibility = new IndexVisibility();
    private final AtomicInteger refreshes = new AtomicInteger();
    private final CompletableFuture<Void> firstRefresh = new CompletableFuture<>();
    private volatile Position durable = at(1);
    private volatile boolean isDown;

    @Test
    void whatSearchesSawIsForgottenOnceACheckHasLapsed() {
        var index = new IndexVisibility();
        var reached = new Position(5, 0);
        index.checkedAt(Instant.EPOCH, 0);
        index.beginRefresh(reached).run();

        index.checkedAt(Instant.EPOCH.plusSeconds(1), 0);
        assertThat(index.shows(reached)).isTrue();

        index.checkedAt(Instant.EPOCH.plusSeconds(4), 0);
        assertThat(index.shows(reached)).isFalse();
    }

    @Test
    void readersThatArriveDuringARefreshShareTheNext() {
        FutureTask<Boolean> first = waitingReader(1);
        durable = at(9);
        List<FutureTask<Boolean>> later =
                IntStream.rangeClosed(2, 9).mapToObj(this::waitingReader).toList();

        firstRefresh.complete(null);

        assertThat(Stream.concat(Stream.of(first), later.stream()))
                .allSatisfy(reader -> assertThat(reader.get()).isTrue());
        assertThat(refreshes).hasValue(2);
    }

    @Test
    void aRefreshVouchesOnlyForWhatWasDurableBeforeIt() {
        visibility.show(at(1), () -> durable, () -> durable = at(2));

        assertThat(visibility.shows(at(1))).isTrue();
        assertThat(visibility.shows(at(2))).isFalse();
    }

    @Test
    void anOutageFailsAllWhoWaitAtTheCostOfOneRequest() {
        List<FutureTask<Boolean>> readers = List.of(waitingReader(1), waitingReader(1));

        isDown = true;
        firstRefresh.complete(null);

        assertThat(readers).allSatisfy(reader -> assertThatThrownBy(reader::get).hasRootCauseMessage("down"));
        assertThat(refreshes).hasValue(1);
        assertThat(visibility.shows(at(1))).isFalse();
    }

    @Test
    void theIndexerRefreshesOnlyForAReaderThatItWouldServe() {
        assertThat(visibility.isAwaited(at(5))).isFalse();

        visibility.expect(at(5));
        assertThat(visibility.isAwaited(at(4))).isFalse();
        assertThat(visibility.isAwaited(at(5))).isTrue();

        visibility.beginRefresh(at(5)).run();
        assertThat(visibility.isAwaited(at(6))).isFalse();
    }

    @Test
    void aRefreshThatBeganBeforeTheIndexWasPutBackShowsNothing() {
        Runnable done = visibility.beginRefresh(at(5));
        visibility.forget();
        done.run();

        assertThat(visibility.shows(at(5))).isFalse();
    }

    private FutureTask<Boolean> waitingReader(int position) {
        var reader = new FutureTask<>(() -> {
            visibility.show(at(position), () -> durable, this::refresh);
            return visibility.shows(at(position));
        });
        var thread = new Thread(reader);
        thread.start();
        await().until(() -> thread.getState() == Thread.State.WAITING);
        return reader;
    }

    private void refresh() {
        refreshes.incrementAndGet();
        firstRefresh.join();
        if (isDown) {
            throw new MillraceException(Code.UNAVAILABLE, "down");
        }
    }

    private static Position at(int position) {
        return new Position(position, 0);
    }

    @Test
    void aReaderThatDoesNotKnowItsPositionYetAwaitsTheNextWriteAlone() {
        visibility.beginRefresh(at(5)).run();
        visibility.expectNext();
        assertThat(visibility.isAwaited(at(5))).isFalse();
        assertThat(visibility.isAwaited(at(6))).isTrue();

        visibility.beginRefresh(at(6)).run();
        assertThat(visibility.isAwaited(at(7))).isFalse();
    }
}
