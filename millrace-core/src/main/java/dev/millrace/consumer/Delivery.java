package dev.millrace.consumer;

import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.view.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** Calls the application's handler. */
final class Delivery {
    /** Handlers may be slow, so they are given this long before progress is saved and orders are read again. */
    private static final Duration TURN = Duration.ofMillis(500);

    private final ConsumerDefinition definition;
    private final InstantSource clock;

    Delivery(ConsumerDefinition definition, InstantSource clock) {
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
        } catch (Exception | StackOverflowError | AssertionError e) {
            return Optional.of("the handler failed: " + Problem.describe(e));
        }
    }
}
