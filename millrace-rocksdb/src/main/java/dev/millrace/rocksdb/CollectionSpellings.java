package dev.millrace.rocksdb;

import dev.millrace.document.CollectionNames;
import java.util.List;

/** Finds the spelling under which a collection's entries are kept. */
final class CollectionSpellings {
    /** No other program can open this store, so each of two spellings needs a name by which it can be emptied. */
    private static final String EXACT = "spelt-";

    private CollectionSpellings() {}

    static String find(RocksDirectory rocks, String name) {
        List<String> stored = KeyPrefix.collections().names(rocks);
        String cure =
                "declare it as " + EXACT + "NAME with one of these spellings in its place, export that, and delete"
                        + " its entries; then declare the plain name again, and import what you need";
        return CollectionNames.find(name, stored, cure)
                .or(() -> stored.stream()
                        .filter(spelling -> name.equals(EXACT + spelling))
                        .filter(spelling -> stored.stream()
                                        .filter(spelling::equalsIgnoreCase)
                                        .count()
                                > 1)
                        .findFirst())
                .orElse(CollectionNames.fold(name));
    }
}
