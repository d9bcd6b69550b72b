package dev.millrace.internal.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Copier;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Criteria;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.StreamId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts between one instance's classes and the events in its log: its {@link Events} and Jackson modules at work.
 *
 * <p>A type belongs to the first class that is registered, appended or folded under its name, and a second is refused.
 */
public final class EventMapping {
    /** Reads the events that came from no instance. Nothing is written or folded through it, so it gains no owners. */
    static final EventMapping DETACHED = plain();

    private final Events events;
    private final Mapping mapping;
    private final Upcasting upcasting;
    private final Map<String, Class<?>> owners;
    private final Map<Class<?>, Map<String, Class<?>>> subtypes = new ConcurrentHashMap<>();

    /** Throws {@code invalid_configuration} if the aliases and upcasters do not fit together. */
    public EventMapping(Events events, Mapping mapping) {
        this.events = events;
        this.mapping = mapping;
        this.upcasting = new Upcasting(events);
        this.owners = new ConcurrentHashMap<>(events.classes());
    }

    /** Returns one with no registry and no modules. */
    public static EventMapping plain() {
        return new EventMapping(Events.of(), Mapping.DEFAULT);
    }

    public Events events() {
        return events;
    }

    public Mapping json() {
        return mapping;
    }

    /** Returns the classes whose events are instances of a type, by the names of their event types. */
    public Map<String, Class<?>> classesOf(Class<?> type) {
        return subtypes.computeIfAbsent(type, parent -> {
            Map<String, Class<?>> named = new HashMap<>();
            if (EventClasses.findName(parent).isPresent()) {
                for (Class<?> each :
                        EventClasses.expand(parent, events.classes().values())) {
                    String name = EventClasses.nameOf(each);
                    Class<?> other = named.put(name, each);
                    if (other != null) {
                        throw EventClasses.clash(name, other, each);
                    }
                }
            }
            return Map.copyOf(named);
        });
    }

    /** Notes that a view folds a type's events, and refuses a type that has none, or whose name is another class's. */
    public void claimAll(Class<?> type) {
        for (Class<?> each : EventClasses.expandFully(type, events.classes().values())) {
            claim(EventClasses.nameOf(each), each);
        }
    }

    /** Refuses a name under which no event of these streams is ever delivered. */
    public void checkIsPresentName(String type, String streams) {
        String present = upcasting.presentName(type, streams);
        if (!present.equals(type)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "events of type " + type + " are read as " + present + " in these streams, by an alias;"
                            + " use that type, or give this one another name with @EventType");
        }
    }

    /** Makes events of records and {@link NewEvent}s, and of collections of them, as {@link Append#of} does. */
    public Append append(String stream, Expected expected, Object... events) {
        return new Append(new StreamId(stream), expected, NewEvents.allOf(events, mapping));
    }

    /** Returns an append as it is to be stored. */
    public Append toStored(Append append) {
        List<NewEvent> stored = new ArrayList<>(append.events().size());
        for (NewEvent event : append.events()) {
            stored.add(toStored(append.stream(), event));
        }
        return new Append(append.stream(), append.expected(), stored);
    }

    /** Returns a filter for events as they are stored, which takes at least all that {@link #select} does. */
    public Filter toStored(Filter filter) {
        return filter.types().isEmpty() ? filter : filter.withTypes(upcasting.storedNames(filter));
    }

    /** Returns whether an event that is stored under a type in a stream is taken for one of some types, as by {@link #select}. */
    private boolean isOneOf(Set<String> types, String storedType, String stream) {
        return types.contains(upcasting.presentName(storedType, stream))
                || (upcasting.isRetired(storedType) && types.contains(storedType));
    }

    /** Returns whether an event, as it is stored, matches a query. */
    public boolean matches(Criteria query, String stream, String storedType, Set<String> tags) {
        return query.items().stream()
                .anyMatch(item -> tags.containsAll(item.tags())
                        && (item.types().isEmpty() || isOneOf(item.types(), storedType, stream)));
    }

    /** Names the aliases and upcasters that the events of a filter pass through. */
    public Set<String> upcastsOf(Filter filter) {
        return upcasting.describe(filter);
    }

    /** Returns a stored event as the application sees it, or null if it does not match then. */
    public @Nullable Event select(Filter filter, Event stored) {
        if (!upcasting.touches(stored.type())) {
            return filter.matches(stored) ? present(stored) : null;
        }
        Event event = present(stored);
        // An old name still finds its events, unless it has passed to another class.
        return filter.matches(event) || (upcasting.isRetired(stored.type()) && filter.matches(stored)) ? event : null;
    }

    /** Returns a stored event under its present name. An upcaster runs, and may fail, only when the data is asked for. */
    public Event present(Event stored) {
        String type = upcasting.presentName(stored.type(), stored.stream().value());
        if (!upcasting.touches(stored.type()) || stored.payload().isBinary() || stored.erased()) {
            return changed(stored, type, EventPayload.from(stored.payload()).readBy(this), stored.metadata());
        }
        Json metadata;
        try {
            metadata = SchemaVersions.set(stored.metadata(), upcasting.newestVersion(type));
        } catch (MillraceException badVersion) {
            // Reading the data fails in the same way, and the events around this one can be read.
            metadata = stored.metadata();
        }
        return changed(stored, type, EventPayload.lazy(() -> upcasting.upcast(stored, mapping), this), metadata);
    }

    private static Event changed(Event old, String type, Payload payload, Json metadata) {
        return new Event(
                old.stream(),
                old.version(),
                old.position(),
                old.id(),
                type,
                old.time(),
                old.recordedAt(),
                payload,
                metadata,
                old.tags());
    }

    public <T> T read(Event event, Class<T> type) {
        return EventCache.get(event, type, () -> parse(event, type), Copier::of);
    }

    private <T> T parse(Event event, Class<T> type) {
        if (event.erased()) {
            throw Code.INVALID_INPUT.failure(Upcasting.name(event)
                    + " has been erased, and has no data; leave out the events whose erased() is true");
        }
        Json data = event.data();
        if (EventClasses.findName(type).isEmpty()) {
            return mapping.read(data, type);
        }
        Upcasting.checkKnown(event, event.schemaVersion(), upcasting.newestVersion(event.type()));
        Class<?> chosen = classOf(event, type);
        try {
            return type.cast(mapping.read(data, chosen));
        } catch (MillraceException e) {
            throw new MillraceException(e.code(), Upcasting.name(event) + ": " + e.getMessage(), e);
        }
    }

    private Class<?> classOf(Event event, Class<?> asked) {
        Map<String, Class<?>> classes = classesOf(asked);
        Class<?> named = classes.get(event.type());
        if (named == null) {
            // Any class may read some of an event's properties, but a parent must have a class for the event.
            if (classes.isEmpty() || classes.containsValue(asked) || asked.isAnnotationPresent(JsonTypeInfo.class)) {
                return asked;
            }
            throw Code.INVALID_INPUT.failure(
                    Upcasting.name(event) + " has the type " + event.type() + ", which no class of " + asked.getName()
                            + " has; filter by type, or add an alias if the class was renamed");
        }
        Class<?> owner = owners.get(event.type());
        if (owner != null && owner != named) {
            throw EventClasses.clash(event.type(), owner, named);
        }
        return named;
    }

    @SuppressWarnings("ReferenceEquality") // Most events are stored as they are, and need not be checked again.
    private NewEvent toStored(StreamId stream, NewEvent event) {
        EventPayload given = EventPayload.from(event.payload());
        Payload payload = given.writtenBy(mapping);
        Json metadata = event.metadata();
        Class<?> type = given.valueClass();
        if (type != null && event.type().equals(EventClasses.findName(type).orElse(null))) {
            checkIsPresentName(event.type(), stream.value());
            claim(event.type(), type);
            metadata = SchemaVersions.set(metadata, upcasting.newestVersion(event.type()));
        } else {
            SchemaVersions.in(metadata);
        }
        return payload == given && metadata == event.metadata()
                ? event
                : new NewEvent(event.id(), event.type(), payload, metadata, event.time(), event.tags());
    }

    private void claim(String name, Class<?> type) {
        Class<?> owner = owners.get(name);
        if (owner == null) {
            owner = owners.putIfAbsent(name, type);
        }
        if (owner != null && owner != type) {
            throw EventClasses.clash(name, owner, type);
        }
    }
}
