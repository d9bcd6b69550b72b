package dev.millrace.server.importer;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.log.Payload;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.parse.RecordReader;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An event as a record gives it, before templates fill in or replace its parts. */
record EventDraft(
        @Nullable String stream,
        @Nullable String type,
        @Nullable String id,
        @Nullable String time,
        Payload payload,
        Json metadata,
        Set<String> tags) {
    private static final String DEFAULT_TYPE = "Imported";
    private static final Set<String> EXPORTED = Set.of(
            "stream",
            "version",
            "position",
            "id",
            "type",
            "tags",
            "time",
            "recordedAt",
            "data",
            "dataBase64",
            "metadata",
            "erased",
            "expired");
    private static final Set<String> NOT_METADATA = Set.of("id", "type", "time", "data", "data_base64");

    /** Takes the whole record as the data. */
    static EventDraft ofData(Json record) {
        return new EventDraft(null, DEFAULT_TYPE, null, null, Payload.of(record), Json.EMPTY_OBJECT, Set.of());
    }

    /** Reads a CloudEvent, or an event as {@code export} writes it. */
    static EventDraft ofEnvelope(JsonObject record) {
        if (record.has("specversion")) {
            return ofCloudEvent(record);
        }
        if (record.get("stream").isNull()) {
            throw new BadRecord("the record is neither an event with a \"stream\" nor a CloudEvent; "
                    + RecordReader.wrapperHint(record)
                            .map(hint -> hint + ", and ")
                            .orElse("")
                    + "to take each record as an event's data, name its stream, as in --stream 'order-{id}'");
        }
        List<String> unknown = record.properties().keySet().stream()
                .filter(name -> !EXPORTED.contains(name))
                .toList();
        if (!unknown.isEmpty()) {
            throw new BadRecord(
                    "an event has no place for " + BadRecord.quote(unknown)
                            + "; move that into \"data\" or \"metadata\", or take the whole record as data with --stream '{stream}'");
        }
        Json metadata = record.get("metadata");
        return of(
                record,
                text(record, "stream"),
                "dataBase64",
                metadata.isNull() ? Json.EMPTY_OBJECT : metadata,
                tags(record));
    }

    private static EventDraft ofCloudEvent(JsonObject record) {
        Map<String, Json> metadata = new LinkedHashMap<>();
        record.properties().forEach((name, value) -> {
            if (!NOT_METADATA.contains(name) && !value.isNull()) {
                metadata.put(name, value);
            }
        });
        String subject = text(record, "subject");
        String stream = subject == null || subject.isEmpty() ? text(record, "source") : subject;
        return of(record, stream, "data_base64", Json.of(metadata), Set.of());
    }

    private static EventDraft of(
            JsonObject record, @Nullable String stream, String base64Member, Json metadata, Set<String> tags) {
        return new EventDraft(
                stream,
                text(record, "type"),
                text(record, "id"),
                text(record, "time"),
                payload(record, base64Member),
                metadata,
                tags);
    }

    private static Set<String> tags(JsonObject record) {
        Json given = record.get("tags");
        List<Json> tags = JsonObject.elements(given);
        if (!given.isNull() && !(JsonObject.isArray(given) && tags.stream().allMatch(JsonObject::isString))) {
            throw new BadRecord("the event's \"tags\" must be an array of strings");
        }
        return Tags.checked(tags.stream().map(JsonObject::text).toList());
    }

    private static Payload payload(JsonObject record, String base64Member) {
        if (!record.has("specversion") && record.get("erased").toString().equals("true")) {
            if (!record.get("data").isNull() || record.has(base64Member) || record.has("metadata")) {
                throw new BadRecord("the event is \"erased\", and yet has data or metadata; remove one or the other");
            }
            return (record.has("expired") ? Blank.EXPIRED : Blank.ERASED).payload();
        }
        String base64 = text(record, base64Member);
        if (base64 == null) {
            return Payload.of(record.get("data"));
        }
        if (!record.get("data").isNull()) {
            throw new BadRecord("the event has both \"data\" and \"" + base64Member + "\"; keep one");
        }
        try {
            return Payload.binary(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw new BadRecord(
                    "\"" + base64Member + "\" is not Base64; encode the bytes as RFC 4648 says, on one line");
        }
    }

    private static @Nullable String text(JsonObject record, String member) {
        Json value = record.get(member);
        if (!value.isNull() && !JsonObject.isString(value) && !JsonObject.isNumber(value)) {
            throw new BadRecord("the event's \"" + member + "\" must be a text");
        }
        return value.isNull() ? null : JsonObject.text(value);
    }
}
