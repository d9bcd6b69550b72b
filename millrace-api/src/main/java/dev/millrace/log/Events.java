package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventClasses;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An application's types of event, and how the events that were stored under earlier names and in earlier forms are read.
 * Reads, subscriptions, consumers and views written in Java then get every event under its present name and in its present
 * form. What is stored never changes. It is immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * Events events = Events.of(OrderEvent.class)
 *     .alias("Paid", PaymentReceived.class)
 *     .upcast("Paid", 1, PaidInCents.class, old -> new PaymentReceived(BigDecimal.valueOf(old.cents(), 2)));
 * }</pre>
 *
 * <p>Aliases and upcasters are part of every view that they feed, so raise those views' versions when you change them.
 */
public final class Events {
    private final Map<String, Class<?>> classes;
    private final List<Alias> aliases;
    private final List<Upcaster<?>> upcasters;

    /**
     * An earlier name of a type.
     *
     * @param streams a prefix; empty for all streams
     */
    public record Alias(String oldName, String newName, String streams) {
        @Override
        public String toString() {
            return "alias " + oldName + " of " + newName + (streams.isEmpty() ? "" : " in " + streams);
        }
    }

    /** A change of a type's data from one schema version, which is read as {@code oldForm}, to the next. */
    public record Upcaster<O>(String type, int from, Class<O> oldForm, Function<O, ?> change) {
        @Override
        public String toString() {
            return "upcaster of " + type + " from version " + from;
        }
    }

    private Events(Map<String, Class<?>> classes, List<Alias> aliases, List<Upcaster<?>> upcasters) {
        this.classes = classes;
        this.aliases = aliases;
        this.upcasters = upcasters;
    }

    /**
     * Registers classes. A sealed type stands for all that it permits.
     *
     * @throws MillraceException {@code invalid_configuration} if two of them have one name
     */
    public static Events of(Class<?>... types) {
        List<Class<?>> all = Arrays.stream(types)
                .flatMap(type -> EventClasses.expand(type, List.of()).stream())
                .toList();
        Arrays.stream(types).forEach(type -> EventClasses.expandFully(type, all));
        return new Events(Map.of(), List.of(), List.of()).with(all);
    }

    /** Adds all that another registry has. */
    public Events and(Events other) {
        Events all = with(List.copyOf(other.classes.values()));
        for (Alias alias : other.aliases) {
            all = all.with(alias);
        }
        for (Upcaster<?> upcaster : other.upcasters) {
            all = all.with(upcaster);
        }
        return all;
    }

    /**
     * Reads the events that were stored under an earlier name as a class. They pass through the earlier name's upcasters,
     * and then count as version 1 of the class's type.
     */
    public Events alias(String oldName, Class<?> type) {
        return alias(oldName, type, "");
    }

    /**
     * Gives an alias to the events of only those streams whose ids begin with a prefix. This separates two classes that
     * were stored under one name. The other class may keep that name, and its upcasters do not touch these events.
     */
    public Events alias(String oldName, Class<?> type, String streams) {
        List<Class<?>> named = EventClasses.expandFully(type, List.of());
        if (!named.contains(type)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the alias " + oldName + " is given to " + type.getName() + ", which is abstract; name one class");
        }
        return with(named).with(new Alias(oldName, EventClasses.nameOf(type), streams));
    }

    /** Gives an alias to a type that has itself been renamed since, so that its upcasters apply too. */
    public Events alias(String oldName, String laterName) {
        return with(new Alias(oldName, laterName, ""));
    }

    /**
     * Changes the data of a type's events from one schema version to the next. Events that were written without a version
     * have version 1, and those of the type's class are from now on written with the version after its last upcaster.
     *
     * @param change a pure function, as a fold is
     */
    public Events upcast(String type, int fromVersion, UnaryOperator<Json> change) {
        return upcast(type, fromVersion, Json.class, change);
    }

    /** Upcasts as {@link #upcast(String, int, UnaryOperator)} does, from a record of the old form to a record or map. */
    public <O> Events upcast(String type, int fromVersion, Class<O> oldForm, Function<O, ?> change) {
        return with(new Upcaster<>(type, fromVersion, oldForm, change));
    }

    /** Returns the registered classes, by the names of their event types. */
    public Map<String, Class<?>> classes() {
        return classes;
    }

    public List<Alias> aliases() {
        return aliases;
    }

    public List<Upcaster<?>> upcasters() {
        return upcasters;
    }

    private Events with(List<Class<?>> types) {
        var more = new HashMap<>(classes);
        for (Class<?> type : types) {
            String name = Names.checkId("event type", EventClasses.nameOf(type));
            Class<?> other = more.put(name, type);
            if (other != null && other != type) {
                throw EventClasses.clash(name, other, type);
            }
        }
        return new Events(Map.copyOf(more), aliases, upcasters);
    }

    private Events with(Alias alias) {
        Names.checkId("event type", alias.oldName);
        for (Alias other : aliases) {
            if (other.oldName.equals(alias.oldName)
                    && (other.streams.startsWith(alias.streams) || alias.streams.startsWith(other.streams))) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "the " + other + " and the " + alias + " take the same events; keep one");
            }
        }
        return new Events(
                classes, Stream.concat(aliases.stream(), Stream.of(alias)).toList(), upcasters);
    }

    private Events with(Upcaster<?> upcaster) {
        if (upcaster.from < 1) {
            throw Code.INVALID_CONFIGURATION.failure("there is an " + upcaster + "; count versions from 1");
        }
        if (upcasters.stream().anyMatch(other -> other.type.equals(upcaster.type) && other.from == upcaster.from)) {
            throw Code.INVALID_CONFIGURATION.failure("the " + upcaster + " is given twice; keep one");
        }
        return new Events(
                classes,
                aliases,
                Stream.concat(upcasters.stream(), Stream.of(upcaster)).toList());
    }
}
