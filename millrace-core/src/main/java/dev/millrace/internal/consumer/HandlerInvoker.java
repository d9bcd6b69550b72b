package dev.millrace.internal.consumer;

import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.view.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the application's handler. */
final class HandlerInvoker {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerInvoker.class);

    /** Handlers may be slow, so they are given this long before progress is saved and the pause and throttle settings are read again. */
    private static final Duration TURN = Duration.ofMillis(500);

    private final ConsumerDefinition definition;
    private final InstantSource clock;

    private final ConsumerMeters meters;

    /** The kinds of failure that have been logged. A handler that fails on every event must not flood the log. */
    private final Set<Class<?>> logged = new HashSet<>();

    HandlerInvoker(ConsumerDefinition definition, InstantSource clock, ConsumerMeters meters) {
        this.meters = meters;
        this.definition = definition;
        this.clock = clock;
    }

    Filter filter() {
        return definition.filter();
    }

    Instant now() {
        return clock.instant();
    }

    boolean isTurnOver(Instant began) {
        return Duration.between(began, now()).abs().compareTo(TURN) >= 0;
    }

    /** Hands over an event if it matches, and returns why the handler failed, if it did. */
    Optional<String> deliver(Event event) {
        try {
            if (definition.filter().matches(event)) {
                definition.handler().handle(event);
            }
            return Optional.empty();
        } catch (Exception | StackOverflowError | AssertionError | LinkageError e) {
            meters.failed();
            if (logged.add(e.getClass())) {
                LOG.warn(
                        "Consumer {} failed on event {} of stream {}, which now waits and is retried. Further failures"
                                + " of this kind show only in its status, problems and metrics",
                        definition.name(),
                        event.version(),
                        event.stream(),
                        e);
            }
            return Optional.of("the handler failed: " + Problem.describe(e));
        }
    }
}
