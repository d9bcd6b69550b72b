package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.StreamId;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Row;
import dev.millrace.spi.source.Source;
import java.time.Instant;
import java.util.UUID;

/** Converts between one source's rows and their events. */
record RowEvents(String prefix, Keep keep) {
    private static final String BAD_KEY =
            "the source's key is empty, only dots or too long, or has a control character, so it cannot name a document; give the row another. The key is in the event of this problem";

    static RowEvents of(Source source) {
        return new RowEvents(SourceEvents.prefixOf(source.name()), source.keep());
    }

    /** A key that cannot be part of an id gets a stream too, in which its problem is kept. */
    StreamId streamOf(String key) {
        return new StreamId(prefix + (fits(key) ? key : "?" + UUID.nameUUIDFromBytes(key.getBytes(UTF_8))));
    }

    /** Returns the key under which the source has, or had, a stream's row. */
    String keyOf(Event last) {
        String kept = last.type().equals(SourceEvents.REFUSED) && last.data().isObject()
                ? last.data().as(SourceEvents.Refusal.class).key()
                : null;
        return kept == null ? last.stream().value().substring(prefix.length()) : kept;
    }

    NewEvent eventOf(Row row) {
        String problem = row.problem();
        Json value = row.value();
        if (problem == null && value == null) {
            return event(SourceEvents.DELETED, Json.NULL, row);
        }
        if (!fits(row.key())) {
            String key = row.key().length() < Row.MOST_BYTES / 8 ? row.key() : null;
            return event(SourceEvents.REFUSED, Json.of(new SourceEvents.Refusal(BAD_KEY, key)), row);
        }
        return problem == null
                ? event(SourceEvents.WRITTEN, requireNonNull(value), row)
                : event(SourceEvents.REFUSED, Json.of(new SourceEvents.Refusal(problem, null)), row);
    }

    /** Returns whether a stream whose last event is this already says what the new one would. */
    static boolean repeats(NewEvent event, Event last) {
        return event.type().equals(last.type())
                && (isDeletion(event.type()) || event.payload().json().equals(last.data()));
    }

    static boolean isDeletion(String type) {
        return type.equals(SourceEvents.DELETED);
    }

    private NewEvent event(String type, Json data, Row row) {
        Instant time = row.time();
        return new NewEvent(
                row.eventId(),
                type,
                Payload.of(data),
                keep == Keep.LAST ? SourceEvents.LAST_ONLY : Json.EMPTY_OBJECT,
                time != null && Times.isInRange(time) ? time : null);
    }

    private boolean fits(String key) {
        return Names.isId(key) && (prefix.length() + 3 * key.length() <= Limits.ID_BYTES || Names.isId(prefix + key));
    }
}
