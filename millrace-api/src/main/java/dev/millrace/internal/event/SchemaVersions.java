package dev.millrace.internal.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;

/** Keeps an event's schema version in its {@link Metadata}. Version 1 is not written. */
public final class SchemaVersions {
    private static final String PROPERTY = "$schemaVersion";

    private SchemaVersions() {}

    public static int in(Json metadata) {
        JsonNode version = Metadata.get(metadata, PROPERTY);
        return version == null ? 1 : checked(version.isInt() ? version.intValue() : 0);
    }

    public static int checked(int version) {
        if (version < 1) {
            throw Code.INVALID_INPUT.failure("an event's " + PROPERTY + " must be a whole number; count from 1");
        }
        return version;
    }

    /** Returns the metadata with this version, and with its other properties as they were spelt. */
    public static Json set(Json metadata, int version) {
        return in(metadata) == version
                ? metadata
                : Metadata.with(metadata, PROPERTY, checked(version) > 1 ? Json.of(version) : null);
    }
}
