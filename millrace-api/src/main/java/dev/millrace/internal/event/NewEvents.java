package dev.millrace.internal.event;

import dev.millrace.failure.Code;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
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

    /** Throws {@code invalid_input} or {@code too_large} for one call's appends if they break a limit. */
    public static void checkLimits(List<Append> appends) {
        if (appends.isEmpty()
                || appends.stream().anyMatch(append -> append.events().isEmpty())) {
            throw Code.INVALID_INPUT.failure("the append is empty; give each stream at least one event");
        }
        long count = count(appends);
        long bytes = bytes(appends);
        if (count > Limits.APPEND_EVENTS || bytes > Limits.APPEND_BYTES) {
            throw Code.TOO_LARGE.failure("the append has " + count + " events and " + bytes
                    + " bytes, and the limits are 1,000 events and 4 MiB; split it into several appends");
        }
    }

    public static long count(List<Append> appends) {
        long count = 0;
        for (Append append : appends) {
            count += append.events().size();
        }
        return count;
    }

    /** Returns the bytes that count towards the limit of an append. */
    public static long bytes(List<Append> appends) {
        long bytes = 0;
        for (Append append : appends) {
            for (NewEvent event : append.events()) {
                bytes += size(event.payload(), event.metadata())
                        + Tags.bytes(event.tags())
                        + (long) event.tags().size() * Limits.TAG_ENTRY_BYTES;
            }
        }
        return bytes;
    }
}
