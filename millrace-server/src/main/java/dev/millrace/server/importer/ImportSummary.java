package dev.millrace.server.importer;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.millrace.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import did.
 *
 * @param imported how many records were written
 * @param present how many were in the log already
 * @param notes sentences for the user, such as that time ran backwards
 * @param sample of a dry run, the first records as it would store them
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ImportSummary(
        long records,
        long imported,
        long present,
        List<String> notes,
        @Nullable List<Json> sample) {}
