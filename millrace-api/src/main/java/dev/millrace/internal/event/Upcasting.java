package dev.millrace.internal.event;

import static java.util.stream.Collectors.groupingBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Events.Alias;
import dev.millrace.log.Events.Upcaster;
import dev.millrace.log.Filter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way from an event as it was written to its present name and form. Each name has its own versions: an event passes
 * through the upcasters of its name, and an alias then makes it version 1 of the next name.
 */
final class Upcasting {
    private final Events events;
    private final Map<String, List<Alias>> aliases;
    private final Map<String, List<Upcaster<?>>> upcasters;

    /** @throws MillraceException {@code invalid_configuration} if a way has a gap, or leads to no class */
    Upcasting(Events events) {
        this.events = events;
        this.aliases = events.aliases().stream().collect(groupingBy(Alias::oldName));
        this.upcasters = events.upcasters().stream()
                .sorted(Comparator.comparingInt(Upcaster::from))
                .collect(groupingBy(Upcaster::type));
        events.aliases().forEach(this::check);
        upcasters.forEach(this::check);
    }

    /** Returns whether any alias or upcaster begins at a type. */
    boolean touches(String type) {
        return aliases.containsKey(type) || upcasters.containsKey(type);
    }

    /** Returns whether a name is an alias in all streams. */
    boolean isRetired(String type) {
        return aliasOf(type, "") != null;
    }

    int newestVersion(String type) {
        return upcastersOf(type).size() + 1;
    }

    /** Returns the present name of a stream's events of some type. */
    String presentName(String type, String stream) {
        Alias alias = aliasOf(type, stream);
        return alias == null ? type : presentName(alias.newName(), stream);
    }

    /** Returns the types under which events of the given ones may have been stored, these included. */
    Set<String> storedNames(Filter filter) {
        Set<String> names = new HashSet<>(filter.types());
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            reaching(filter)
                    .filter(alias -> names.contains(alias.newName()))
                    .forEach(alias -> names.add(alias.oldName()));
        }
        return names;
    }

    /** Names the aliases and upcasters that the events of a filter pass through. The catalog stores these lines. */
    Set<String> describe(Filter filter) {
        Set<String> names = storedNames(filter);
        List<Alias> used = reaching(filter)
                .filter(alias -> names.isEmpty() || names.contains(alias.oldName()))
                .toList();
        Stream<Upcaster<?>> feeding = events.upcasters().stream()
                .filter(upcaster -> names.isEmpty()
                        || filter.types().contains(upcaster.type())
                        || used.stream()
                                .anyMatch(alias -> alias.streams().isEmpty()
                                        && alias.oldName().equals(upcaster.type())));
        return Stream.concat(used.stream(), feeding).map(Object::toString).collect(Collectors.toSet());
    }

    /** Returns the data of a stored event in its present form. */
    Json upcast(Event event, Mapping mapping) {
        List<Upcaster<?>> way = new ArrayList<>();
        String type = event.type();
        for (int version = event.schemaVersion(); ; version = 1) {
            Alias alias = aliasOf(type, event.stream().value());
            List<Upcaster<?>> own = alias == null || alias.streams().isEmpty() ? upcastersOf(type) : List.of();
            checkKnown(event, version, own.size() + 1);
            way.addAll(own.subList(version - 1, own.size()));
            if (alias == null) {
                break;
            }
            type = alias.newName();
        }
        Json data = event.data();
        for (Upcaster<?> upcaster : way) {
            try {
                data = apply(upcaster, data, mapping);
            } catch (RuntimeException e) {
                throw Code.INVALID_INPUT.failure(
                        "the " + upcaster + " failed on " + name(event) + ": "
                                + (e instanceof MillraceException
                                        ? e.getMessage()
                                        : e.getClass().getName() + "; fix it"),
                        e);
            }
        }
        return data;
    }

    private static <O> Json apply(Upcaster<O> upcaster, Json data, Mapping mapping) {
        Object changed = upcaster.change().apply(mapping.read(data, upcaster.oldForm()));
        if (changed == null) {
            throw Code.INVALID_INPUT.failure("it returned null; return the data in its next form");
        }
        return mapping.writeUnchecked(changed);
    }

    static void checkKnown(Event event, int version, int newest) {
        if (version > newest) {
            throw Code.INVALID_INPUT.failure(name(event) + " is a " + event.type() + " of schema version " + version
                    + ", and this application knows only up to " + newest
                    + "; give it the upcasters of the one that wrote the event");
        }
    }

    static String name(Event event) {
        return "event " + event.version() + " of stream " + event.stream();
    }

    private Stream<Alias> reaching(Filter filter) {
        return events.aliases().stream()
                .filter(alias -> alias.streams().startsWith(filter.streamPrefix())
                        || filter.streamPrefix().startsWith(alias.streams()));
    }

    private List<Upcaster<?>> upcastersOf(String type) {
        return upcasters.getOrDefault(type, List.of());
    }

    private @Nullable Alias aliasOf(String type, String stream) {
        for (Alias alias : aliases.getOrDefault(type, List.of())) {
            if (stream.startsWith(alias.streams())) {
                return alias;
            }
        }
        return null;
    }

    private void check(Alias alias) {
        Class<?> namesake = events.classes().get(alias.oldName());
        if (namesake != null && alias.streams().isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure("the " + alias + " is the present name of " + namesake.getName()
                    + "; give that class another name with @EventType, or limit the alias to some streams");
        }
        checkEnds(alias, 0);
    }

    private void checkEnds(Alias alias, int steps) {
        List<Alias> next = aliases.getOrDefault(alias.newName(), List.of());
        if (steps > events.aliases().size()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the " + alias + " leads in a circle; let it end at a class with another name");
        }
        if (next.isEmpty() && !events.classes().containsKey(alias.newName())) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the " + alias + " leads to no class; add that to Events.of, or give it an alias too");
        }
        next.forEach(each -> checkEnds(each, steps + 1));
    }

    private void check(String type, List<Upcaster<?>> chain) {
        if (!events.classes().containsKey(type) && !aliases.containsKey(type)) {
            throw Code.INVALID_CONFIGURATION.failure("there is an " + chain.get(0)
                    + ", and no class or alias has that name; check its" + " spelling, or add the class to Events.of");
        }
        for (int from = 1; from <= chain.size(); from++) {
            if (chain.get(from - 1).from() != from) {
                throw Code.INVALID_CONFIGURATION.failure("there is an " + chain.get(from - 1)
                        + " and none from version " + from + "; keep every upcaster, since the log keeps every event");
            }
        }
    }
}
