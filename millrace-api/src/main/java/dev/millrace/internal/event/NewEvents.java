package dev.millrace.internal.event;

import dev.millrace.failure.Code;
import dev.millrace.internal.json.Mapping;
import dev.millrace.json.Json;
import dev.millrace.log.EventType;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes events of the values that an application appends. */
public final class NewEvents {
    private NewEvents() {}

    /** Makes events of records and {@code NewEvent}s, and of those in collections and arrays, in order. */
    public static List<NewEvent> allOf(@Nullable Object[] given, Mapping mapping) {
        List<NewEvent> events = new ArrayList<>(given.length);
        for (Object each : given) {
            if (each == null) {
                throw Code.INVALID_INPUT.failure("an event is null; leave it out");
            } else if (each instanceof Collection<?> several && !each.getClass().isAnnotationPresent(EventType.class)) {
                events.addAll(allOf(several.toArray(), mapping));
            } else if (each instanceof Object[] several) {
                events.addAll(allOf(several, mapping));
            } else {
                events.add(of(each, mapping));
            }
        }
        return events;
    }

    public static NewEvent of(Object data, Mapping mapping) {
        if (data instanceof NewEvent event) {
            return event;
        }
        String type = EventClasses.nameOf(EventClasses.classOf(data));
        return new NewEvent(null, type, EventPayload.ofValue(data, mapping), Json.EMPTY_OBJECT, null, Tags.of(data));
    }

    /** Returns the bytes of an event that count towards the limits. */
    public static long size(Payload payload, Json metadata) {
        return (long) payload.bytes().length + (metadata.equals(Json.EMPTY_OBJECT) ? 0 : metadata.size());
    }
}
