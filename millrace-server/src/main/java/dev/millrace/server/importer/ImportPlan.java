package dev.millrace.server.importer;

import dev.millrace.server.importer.spool.ImportItem;
import java.util.List;
import java.util.function.Consumer;

/** What an import is to write. One thread may select while another sends. */
interface ImportPlan {
    /** Supplies the items that are to be written, in order. */
    void select(Consumer<ImportItem> each);

    /** Writes all of the items or none, and returns how many were new. */
    long send(List<ImportItem> items);

    /** Returns what the user should know about the selected items. */
    List<String> notes();

    /** Thrown instead of the first write, if another import has come in since the plan was made. */
    final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
