package dev.millrace.internal.consumer;

import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.log.Event;
import dev.millrace.view.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the application's handler on threads of its own, and reports what goes wrong. */
final class HandlerInvoker {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerInvoker.class);
    /** Handlers may be slow, so they are given this long before progress is saved and the settings are read again. */
    private static final Duration TURN = Duration.ofMillis(500);
    /** A call that is past its time limit keeps its thread. This many more stand in for those. */
    private static final int SPARE_THREADS = 16;

    private final BoundConsumer consumer;
    private final RedactedLog log;
    private final Calls calls;
    private final InstantSource clock;
    private final Executor workers;
    private final ConsumerMeters meters;
    private final Predicate<Run> mayGoOn;
    /** The kinds of failure that have been logged. A handler that fails on every event must not flood the log. */
    private final Set<Class<?>> logged = ConcurrentHashMap.newKeySet();

    /** Takes in {@code mayGoOn} a test that calls no store, by which a turn ends early. */
    HandlerInvoker(
            BoundConsumer consumer,
            RedactedLog log,
            Calls calls,
            Scheduler scheduler,
            ConsumerMeters meters,
            Predicate<Run> mayGoOn) {
        this.consumer = consumer;
        this.log = log;
        this.calls = calls;
        this.clock = scheduler.clock();
        this.workers = scheduler.workers("handler of consumer " + consumer.name());
        this.meters = meters;
        this.mayGoOn = mayGoOn;
    }

    BoundConsumer consumer() {
        return consumer;
    }

    Instant now() {
        return clock.instant();
    }

    boolean isTurnOver(Run run, Instant began) {
        return Duration.between(began, now()).abs().compareTo(TURN) >= 0 || !mayGoOn.test(run) || isOutOfThreads();
    }

    boolean isBusyWith(String key) {
        return calls.threadOf(key).isPresent();
    }

    boolean isOutOfThreads() {
        return calls.overdue() >= mostThreads();
    }

    /** Hands over events until the turn is over, the first of them in any case, and waits for the calls. */
    Turn.Result deliver(Run run, List<Event> events, Instant began) {
        int threads = Math.min(consumer.definition().threads(), Math.max(1, mostThreads() - calls.overdue()));
        return new Turn(this, calls, run, events, began).play(workers, threads);
    }

    /** Hands over an event on this thread, and returns why the handler failed, if it did. */
    Optional<String> call(Event event) {
        try {
            if (!log.isErased(event)) {
                consumer.handler().handle(event);
            }
            return Optional.empty();
        } catch (Throwable e) {
            if (log.isErased(event)) {
                // It was erased during the call, and the failure may quote it.
                return Optional.empty();
            }
            meters.failed();
            report(event, e);
            return Optional.of("the handler failed: " + Problem.describe(e));
        } finally {
            // The handler may have set the flag, which would fail the next event's call.
            Thread.interrupted();
        }
    }

    /** Reports a call that is past its time limit, and returns why its stream is held. */
    String overdue(String key, Event event) {
        String message = "the handler has not returned within its time limit of "
                + consumer.definition().timeLimit().toMillis() + " ms";
        var where = new TimeoutException(message);
        calls.threadOf(key).ifPresent(thread -> where.setStackTrace(thread.getStackTrace()));
        meters.timedOut();
        report(event, where);
        return message;
    }

    private int mostThreads() {
        return consumer.definition().threads() + SPARE_THREADS;
    }

    private void report(Event event, Throwable failure) {
        if (logged.add(failure.getClass())) {
            LOG.warn(
                    "Consumer {} failed on event {} of stream {}, which now waits and is retried. Further failures"
                            + " of this kind show only in its status, problems and metrics",
                    consumer.name(),
                    event.version(),
                    event.stream(),
                    failure);
        }
    }
}
