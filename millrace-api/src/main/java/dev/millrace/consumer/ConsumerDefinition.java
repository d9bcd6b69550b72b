package dev.millrace.consumer;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Filter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer is. Members that start one of the same name share its work. It is immutable; each method returns a
 * changed copy.
 *
 * <pre>{@code
 * ConsumerDefinition mailer = ConsumerDefinition.of("mailer", Filter.streams("order-"))
 *     .on(Placed.class, placed -> mail.confirm(placed))
 *     .threads(8);
 * }</pre>
 */
public final class ConsumerDefinition {
    private static final int MOST_THREADS = 256;

    private final String name;
    private final Filter filter;
    private final @Nullable EventHandler handler;
    private final Map<Class<?>, EventHandler> byClass;
    private final Map<String, EventHandler> byType;
    private final Options options;

    private record Options(
            boolean startsAtHead,
            int threads,
            Duration timeLimit,
            @Nullable String keyTag,
            Widening widening,
            @Nullable Runnable onCaughtUp,
            @Nullable ErasureHandler onErasure) {
        static final Options DEFAULT = new Options(false, 1, Duration.ofMinutes(1), null, Widening.REFUSE, null, null);
    }

    private ConsumerDefinition(
            String name,
            Filter filter,
            @Nullable EventHandler handler,
            Map<Class<?>, EventHandler> byClass,
            Map<String, EventHandler> byType,
            Options options) {
        this.name = Names.checkName("consumer", name);
        this.filter = filter;
        this.handler = handler;
        this.byClass = byClass;
        this.byType = byType;
        this.options = options;
    }

    /** Begins a consumer of all streams, to which {@link #on} adds handlers. */
    public static ConsumerDefinition of(String name) {
        return of(name, Filter.ALL);
    }

    /** Begins a consumer of some streams or tags, to which {@link #on} adds handlers. Those choose the types. */
    public static ConsumerDefinition of(String name, Filter filter) {
        return new ConsumerDefinition(name, filter, null, Map.of(), Map.of(), Options.DEFAULT);
    }

    /** Defines a consumer with one handler for all that a filter takes. */
    public static ConsumerDefinition of(String name, Filter filter, EventHandler handler) {
        return new ConsumerDefinition(name, filter, handler, Map.of(), Map.of(), Options.DEFAULT);
    }

    /**
     * Handles one type of event, after its aliases and upcasters. A sealed type stands for all the classes that it
     * permits, except those that have a handler of their own.
     */
    public <E> ConsumerDefinition on(Class<E> type, DataHandler<? super E> handler) {
        return onEvent(type, event -> handler.handle(event.data(type)));
    }

    /** Handles one type of event as {@link #on} does, given the whole event with its stream, id and metadata. */
    public ConsumerDefinition onEvent(Class<?> type, EventHandler handler) {
        return new ConsumerDefinition(name, filter, null, plus(byClass, type, handler), byType, options);
    }

    /** Handles the events of a type that has no class. */
    public ConsumerDefinition onEvent(String type, EventHandler handler) {
        return new ConsumerDefinition(
                name, filter, null, byClass, plus(byType, Names.checkId("event type", type), handler), options);
    }

    /** Begins after the events that the log holds when the consumer first starts. Later starts go on where it was. */
    public ConsumerDefinition startingAtHead() {
        return with(new Options(true, threads(), timeLimit(), keyTag(), widening(), onCaughtUp(), onErasure()));
    }

    /** Lets each member handle up to so many streams at once, by default one. Each stream's events stay in order. */
    public ConsumerDefinition threads(int threads) {
        if (threads < 1 || threads > MOST_THREADS) {
            throw invalid("is given " + threads + " threads; give 1 to " + MOST_THREADS);
        }
        return with(new Options(startsAtHead(), threads, timeLimit(), keyTag(), widening(), onCaughtUp(), onErasure()));
    }

    /**
     * Sets how long other streams wait for one call of a handler, by default a minute. Then its stream is held and the
     * others go on. The call is not interrupted, its stream gets no other until it ends, and if it succeeds it counts.
     */
    public ConsumerDefinition timeLimit(Duration limit) {
        if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
            throw invalid("has a time limit that is out of range; give 1ms to 1d");
        }
        return with(new Options(startsAtHead(), threads(), limit, keyTag(), widening(), onCaughtUp(), onErasure()));
    }

    /**
     * Shares out, orders and holds events by their tag that begins with a prefix, instead of by stream. An event with
     * no such tag goes by its stream. One with several is handled once, and keeps its order only within the tag that
     * sorts first. A consumer's key cannot be changed later.
     */
    public ConsumerDefinition keyByTag(String prefix) {
        return with(new Options(
                startsAtHead(),
                threads(),
                timeLimit(),
                Names.checkId("prefix of tags", prefix),
                widening(),
                onCaughtUp(),
                onErasure()));
    }

    /** Says what a start does if the filter now takes events that the consumer has passed under an earlier filter. */
    public ConsumerDefinition whenWidened(Widening widening) {
        return with(new Options(startsAtHead(), threads(), timeLimit(), keyTag(), widening, onCaughtUp(), onErasure()));
    }

    /**
     * Sets what each member runs once the whole consumer has handled all that the log held when that member started
     * it, and holds no stream. It runs again after a reset, or a change of filter. What it throws is logged.
     */
    public ConsumerDefinition onCaughtUp(Runnable listener) {
        return with(new Options(startsAtHead(), threads(), timeLimit(), keyTag(), widening(), listener, onErasure()));
    }

    /**
     * Tells a handler of each erasure of events in the filter's streams, once no member will hand the consumer one of those
     * events any more. The receipt lists only those streams. A very large erasure comes in several calls, under one id.
     */
    public ConsumerDefinition onErasure(ErasureHandler handler) {
        return with(new Options(startsAtHead(), threads(), timeLimit(), keyTag(), widening(), onCaughtUp(), handler));
    }

    public @Nullable ErasureHandler onErasure() {
        return options.onErasure;
    }

    public String name() {
        return name;
    }

    /** The filter as it was given, without the types of the handlers. */
    public Filter filter() {
        return filter;
    }

    /** The one handler for all events; null if there are handlers for types instead. */
    public @Nullable EventHandler handler() {
        return handler;
    }

    public Map<Class<?>, EventHandler> handlersByClass() {
        return byClass;
    }

    public Map<String, EventHandler> handlersByType() {
        return byType;
    }

    public boolean startsAtHead() {
        return options.startsAtHead;
    }

    public int threads() {
        return options.threads;
    }

    public Duration timeLimit() {
        return options.timeLimit;
    }

    /** The prefix of the tag that it is keyed by; null if it is keyed by stream. */
    public @Nullable String keyTag() {
        return options.keyTag;
    }

    public Widening widening() {
        return options.widening;
    }

    public @Nullable Runnable onCaughtUp() {
        return options.onCaughtUp;
    }

    @Override
    public String toString() {
        return "consumer " + name;
    }

    private ConsumerDefinition with(Options changed) {
        return new ConsumerDefinition(name, filter, handler, byClass, byType, changed);
    }

    private <K> Map<K, EventHandler> plus(Map<K, EventHandler> handlers, K type, EventHandler added) {
        if (handler != null) {
            throw invalid("has a handler for all its events, and is given one for a type too; keep one kind");
        }
        if (!filter.types().isEmpty()) {
            throw invalid("has handlers for types, which choose its events; leave the types out of its filter");
        }
        var more = new HashMap<>(handlers);
        if (more.put(type, added) != null) {
            throw invalid("has two handlers for " + type + "; keep one");
        }
        return Map.copyOf(more);
    }

    private MillraceException invalid(String fault) {
        return Code.INVALID_CONFIGURATION.failure(this + " " + fault);
    }
}
