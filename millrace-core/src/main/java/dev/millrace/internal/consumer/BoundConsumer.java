package dev.millrace.internal.consumer;

import static java.util.Objects.requireNonNull;

import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.ErasureHandler;
import dev.millrace.consumer.EventHandler;
import dev.millrace.erasure.Erasure;
import dev.millrace.failure.Code;
import dev.millrace.internal.definition.Handlers;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's definition, at work on events as they are stored. Its handlers get them as the application sees them.
 *
 * @param filter takes at least all that {@code takes} does
 * @param handler is also given the requests to erase that the consumer {@linkplain #isOwed is owed}
 */
public record BoundConsumer(
        ConsumerDefinition definition, Filter filter, Predicate<Event> takes, EventHandler handler) {
    public static BoundConsumer of(ConsumerDefinition definition, EventMapping events) {
        EventHandler forAll = definition.handler();
        if (forAll != null) {
            return of(definition, definition.filter(), forAll, events);
        }
        Map<String, EventHandler> byType = handlersOf(definition, events);
        return of(
                definition,
                definition.filter().withTypes(byType.keySet()),
                event -> requireNonNull(byType.get(event.type())).handle(event),
                events);
    }

    private static BoundConsumer of(
            ConsumerDefinition definition, Filter filter, EventHandler handler, EventMapping events) {
        return new BoundConsumer(
                definition, events.toStored(filter), stored -> events.select(filter, stored) != null, stored -> {
                    ErasureHandler listener = definition.onErasure();
                    if (listener != null && ErasureRequest.isRequest(stored)) {
                        listener.handle(
                                ErasureRequest.receipt(List.of(stored), filter, Erasure.State.HIDDEN, List.of()));
                    }
                    Event event = events.select(filter, stored);
                    if (event != null) {
                        handler.handle(event);
                    }
                });
    }

    private static Map<String, EventHandler> handlersOf(ConsumerDefinition definition, EventMapping events) {
        Map<String, EventHandler> byType =
                Handlers.choose(definition.handlersByType(), definition.handlersByClass(), events);
        if (byType.isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure(definition + " has no handler; give it one with `on`");
        }
        byType.keySet()
                .forEach(type ->
                        events.checkIsPresentName(type, definition.filter().streamPrefix()));
        return byType;
    }

    String name() {
        return definition.name();
    }

    /** Returns whether an event, or a request to erase, may be for the handler. */
    boolean isOwed(Event event) {
        if (!ErasureRequest.isRequest(event)) {
            return !event.erased() && filter.matches(event);
        }
        ErasureRequest request = ErasureRequest.of(event);
        return definition.onErasure() != null
                && (request.mayConcern(filter)
                        || request.alsoExpired().stream().anyMatch(expired -> expired.stream() == null));
    }

    /** Returns the key by which an event is shared out, ordered and held. */
    String keyOf(Event event) {
        String tag = tagOf(event);
        return tag == null ? event.stream().value() : Holds.keyOfTag(tag);
    }

    /** Returns the tag that an event goes by; null if it goes by its stream. */
    @Nullable
    String tagOf(Event event) {
        String prefix = definition.keyTag();
        return prefix == null || ErasureRequest.isRequest(event)
                ? null
                : event.tags().stream()
                        .filter(tag -> tag.startsWith(prefix))
                        .min(Comparator.naturalOrder())
                        .orElse(null);
    }
}
