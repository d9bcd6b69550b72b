package dev.millrace.server.importer.dedup;

import dev.millrace.server.importer.parse.Columns;
import dev.millrace.server.importer.parse.InputRow;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.Set;
import java.util.stream.Collectors;

/** The streams, ids and fields of a file, by which the log is searched for its records. */
public final class FileInventory {
    /** The streams that it writes to. */
    final Fingerprints streams = new Fingerprints();

    /** The time of each record, by the {@linkplain ImportItem#key() key} of its derived id. */
    public final Fingerprints derived = new Fingerprints();

    /** The keys of the ids that records may be stored under, where the file or an option gives them. */
    final Fingerprints given = new Fingerprints();

    private long sum;
    private Set<String> fields = Set.of();
    private boolean isTable;
    private boolean hasComparable;

    /** Takes the whole file's fields to be those of one record. */
    public void describe(InputRow first) {
        fields =
                first.fields().properties().keySet().stream().map(Columns::fold).collect(Collectors.toSet());
        isTable = first.isTable();
    }

    public void add(ImportItem item) {
        streams.put(Fingerprints.of(item.name()), 0);
        ImportItem.Traits traits = item.traits();
        hasComparable |= traits.comparable();
        if (traits.derived()) {
            derived.put(item.key(), traits.millis() == ImportItem.Traits.NO_TIME ? 0 : timeCode(traits.millis()));
            sum += traits.content();
            return;
        }
        given.put(item.key(), 0);
        if (traits.source() != 0) {
            given.put(ImportItem.key(item.name(), GivenIds.qualified(item)), 0);
        }
    }

    /** Is never 0, which stands for no time and takes no room. */
    static long timeCode(long millis) {
        return 2 * millis + 1;
    }

    public long digest() {
        return ImportMark.digestOf(sum);
    }

    public Set<String> fields() {
        return fields;
    }

    public boolean isTable() {
        return isTable;
    }

    /** Returns whether a record is {@linkplain ImportItem.Traits#comparable comparable}. */
    boolean hasComparable() {
        return hasComparable;
    }
}
