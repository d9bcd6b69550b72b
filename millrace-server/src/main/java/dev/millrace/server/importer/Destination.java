package dev.millrace.server.importer;

import dev.millrace.json.Json;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.InputRow;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.parse.TimeFormats;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.util.List;
import java.util.Optional;

/** Where records go. It prepares those of one reading of a file. */
interface Destination {
    /** Returns the templates in use; none if the records are as {@code export} writes them. */
    List<Template> templates();

    /** Returns the field that is the event's time, if there is just one. */
    Optional<String> timeField();

    /** Returns whether a record wraps what is to be stored, rather than being it. */
    boolean takesEnvelopes();

    /** Checks a record as the server would. */
    ImportItem prepare(InputRow row, TimeFormats times);

    /** Compares the prepared items with what the deployment holds, and writes nothing. */
    ImportPlan plan(ItemSpool items, ImportFile.FileIdentity origin);

    /** Writes items as they were prepared, all or none, and returns how many were new. */
    long send(List<ImportItem> items);

    /** Returns an item as a person would like to see it. */
    Json show(ImportItem item);
}
