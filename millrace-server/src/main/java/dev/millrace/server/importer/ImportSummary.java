package dev.millrace.server.importer;

import java.util.List;

/**
 * What an import did.
 *
 * @param imported how many records were written
 * @param present how many were in the log already
 * @param notes sentences for the user, such as that time ran backwards
 */
public record ImportSummary(long records, long imported, long present, List<String> notes) {}
