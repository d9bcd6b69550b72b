package dev.millrace.internal.wire;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.Tags;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An event as a reply has it. */
public record EventJson(
        String stream,
        long version,
        Position position,
        String id,
        String type,
        @Nullable List<String> tags,
        @Nullable Instant time,
        Instant recordedAt,
        @Nullable Json data,
        @Nullable String dataBase64,
        @Nullable Json metadata,
        boolean erased,
        boolean expired) {
    public Event toEvent() {
        return new Event(
                new StreamId(stream),
                new Version(version),
                position,
                id,
                type,
                Objects.requireNonNullElse(time, recordedAt),
                recordedAt,
                payload(),
                Objects.requireNonNullElse(metadata, Json.EMPTY_OBJECT),
                tags == null ? Set.of() : Tags.checked(tags));
    }

    private Payload payload() {
        if (erased) {
            return (expired ? Blank.EXPIRED : Blank.ERASED).payload();
        }
        return dataBase64 == null
                ? Payload.of(Objects.requireNonNullElse(data, Json.NULL))
                : Payload.binary(Base64.getDecoder().decode(dataBase64));
    }
}
