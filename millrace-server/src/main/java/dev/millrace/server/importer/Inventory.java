package dev.millrace.server.importer;

import java.util.Set;
import java.util.stream.Collectors;

/** What a file holds, as far as the log is searched for it. */
final class Inventory {
    /** The streams that it writes to. */
    final Fingerprints streams = new Fingerprints();

    /** The time of each record, by the {@linkplain Item#key() key} of its derived id. */
    final Fingerprints derived = new Fingerprints();

    /** The keys of the ids that records may be stored under, where the file or an option gives them. */
    final Fingerprints given = new Fingerprints();

    private long sum;
    private Set<String> fields = Set.of();
    private boolean isTable;
    private boolean hasComparable;

    /** Takes the whole file's fields to be those of one record. */
    void describe(Row first) {
        fields =
                first.fields().properties().keySet().stream().map(Columns::fold).collect(Collectors.toSet());
        isTable = first.isTable();
    }

    void add(Item item) {
        streams.put(Fingerprints.of(item.name()), 0);
        Item.Traits traits = item.traits();
        hasComparable |= traits.comparable();
        if (traits.derived()) {
            derived.put(item.key(), traits.millis() == Item.Traits.NO_TIME ? 0 : timeCode(traits.millis()));
            sum += traits.content();
            return;
        }
        given.put(item.key(), 0);
        if (traits.source() != 0) {
            given.put(Item.key(item.name(), GivenIds.qualified(item)), 0);
        }
    }

    /** Is never 0, which stands for no time and takes no room. */
    static long timeCode(long millis) {
        return 2 * millis + 1;
    }

    long digest() {
        return ImportMark.digestOf(sum);
    }

    Set<String> fields() {
        return fields;
    }

    boolean isTable() {
        return isTable;
    }

    /** Returns whether a record is {@linkplain Item.Traits#comparable comparable}. */
    boolean hasComparable() {
        return hasComparable;
    }
}
