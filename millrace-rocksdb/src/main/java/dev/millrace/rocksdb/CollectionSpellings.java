package dev.millrace.rocksdb;

import dev.millrace.document.CollectionNames;
import java.util.ArrayList;
import java.util.List;

/** Finds the spelling under which a collection's entries are kept. */
final class CollectionSpellings {
    /** No other program can open this store, so each of two spellings needs a name by which it can be emptied. */
    private static final String EXACT = "spelt-";

    private CollectionSpellings() {}

    static String find(Rocks rocks, String name) {
        List<String> stored = stored(rocks);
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

    /** Returns the names that have entries, with one seek for each. */
    private static List<String> stored(Rocks rocks) {
        var names = new ArrayList<String>();
        Space all = Space.collections();
        for (int seeks = 0; names.size() == seeks; seeks++) {
            byte[] start = seeks == 0
                    ? all.start()
                    : Space.entries(names.get(seeks - 1)).end();
            Space.walk(rocks, start, all.end(), row -> {
                String rest = all.text(row.key(), 0);
                names.add(rest.substring(0, rest.indexOf('\0')));
                return false;
            });
        }
        return names;
    }
}
