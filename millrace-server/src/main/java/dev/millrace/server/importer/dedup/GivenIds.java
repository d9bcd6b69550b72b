package dev.millrace.server.importer.dedup;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.log.Payload;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;

/** Compares the records whose ids come from the file or an option with the log, and with the records before them. */
public final class GivenIds {
    /** Leaves room for what {@link #qualified} adds, whatever the characters. */
    private static final int KEPT_CHARACTERS = 120;

    private final Fingerprints contents = new Fingerprints();
    private final Fingerprints sources = new Fingerprints();
    private final Fingerprints storedMillis = new Fingerprints();
    private final Fingerprints erased = new Fingerprints();
    private final Fingerprints lines = new Fingerprints();
    private final boolean timed;

    /** @param timed whether an option gives the events their times */
    GivenIds(boolean timed) {
        this.timed = timed;
    }

    public static long contentOf(String type, Collection<String> tags, Payload payload) {
        return Fingerprints.of(DerivedIds.kindOf(type, tags) + "\n"
                + (payload.isBinary()
                        ? "bytes " + Base64.getEncoder().encodeToString(payload.bytes())
                        : CanonicalJson.of(payload.json())));
    }

    /** Returns a fingerprint of the source in a CloudEvent's metadata, and 0 for other metadata. */
    public static long sourceOf(Json json) {
        JsonObject metadata = JsonObject.of(json);
        return metadata.get("specversion").isNull() || metadata.get("source").isNull()
                ? 0
                : Fingerprints.of(metadata.text("source"));
    }

    /** Returns the id for a CloudEvent whose own id is taken in its stream by another source. */
    public static String qualified(ImportItem item) {
        String id = item.id();
        boolean isLong = id.codePointCount(0, id.length()) > KEPT_CHARACTERS;
        return (isLong ? id.substring(0, id.offsetByCodePoints(0, KEPT_CHARACTERS)) : id) + "@"
                + HexFormat.of().toHexDigits(Fingerprints.of(item.traits().source() + "\n" + id));
    }

    void addStored(long key, JsonObject event, long millis) {
        if (event.has("erased")) {
            erased.put(key, 0);
            return;
        }
        Payload payload = event.get("dataBase64").isNull()
                ? Payload.of(event.get("data"))
                : Payload.binary(Base64.getDecoder().decode(event.text("dataBase64")));
        List<String> tags = JsonObject.elements(event.get("tags")).stream()
                .map(JsonObject::text)
                .toList();
        hold(key, contentOf(event.text("type"), tags, payload), sourceOf(event.get("metadata")));
        if (timed) {
            storedMillis.put(key, millis);
        }
    }

    /** @throws MillraceException {@code event_id_reused} if an earlier record has the id and other content */
    RecordStatus judge(ImportItem item) {
        ImportItem.Traits traits = item.traits();
        long key = item.key();
        if (erased.has(key) || (traits.source() != 0 && erased.has(ImportItem.key(item.name(), qualified(item))))) {
            return RecordStatus.PRESENT;
        }
        boolean qualifies = false;
        if (traits.source() != 0) {
            long other = ImportItem.key(item.name(), qualified(item));
            qualifies = contents.has(other) || (sources.has(key) && sources.get(key) != traits.source());
            key = qualifies ? other : key;
        }
        if (!contents.has(key)) {
            hold(key, traits.content(), traits.source());
            lines.put(key, item.line());
            return qualifies ? RecordStatus.QUALIFIED : RecordStatus.NEW;
        }
        if (contents.get(key) == traits.content()) {
            return storedMillis.has(key) && storedMillis.get(key) != traits.millis()
                    ? RecordStatus.CHANGED
                    : RecordStatus.PRESENT;
        }
        if (!lines.has(key)) {
            return RecordStatus.CHANGED;
        }
        throw BadRecord.at(
                item.line(),
                item.number(),
                Code.EVENT_ID_REUSED.failure(
                        "line " + lines.get(key) + " has the id " + BadRecord.quote(item.id()) + " in stream "
                                + BadRecord.quote(item.name())
                                + " too, with another type, data or tags; give each event an id of its own"));
    }

    private void hold(long key, long content, long source) {
        contents.put(key, content);
        if (source != 0) {
            sources.put(key, source);
        }
    }
}
