package dev.millrace.server.importer;

import dev.millrace.server.importer.parse.Template;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What names the parts of an event. With a stream's template the whole record is the event's data; without one, a
 * record is an event already and the others replace its parts. Tags are added to those that it has.
 */
public record EventTemplates(
        @Nullable Template stream,
        @Nullable Template type,
        @Nullable Template id,
        @Nullable Template time,
        List<Template> tags) {
    public static final EventTemplates NONE = new EventTemplates(null, null, null, null, List.of());
}
