package dev.millrace.server.importer;

import dev.millrace.server.importer.parse.Template;
import org.jspecify.annotations.Nullable;

/**
 * What names the parts of an event. With a stream's template the whole record is the event's data; without one, a
 * record is an event already and the others replace its parts.
 */
public record EventTemplates(
        @Nullable Template stream,
        @Nullable Template type,
        @Nullable Template id,
        @Nullable Template time) {
    public static final EventTemplates NONE = new EventTemplates(null, null, null, null);
}
