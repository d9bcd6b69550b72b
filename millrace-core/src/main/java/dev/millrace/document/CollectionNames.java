package dev.millrace.document;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Letter case does not tell two collections apart. A store keeps the spelling under which it first held one, since
 * other programs may know it by that. For back ends.
 */
public final class CollectionNames {
    private CollectionNames() {}

    /** Returns the form that all spellings of a name share. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /**
     * Returns the one of a store's names that is a spelling of the given one, if any.
     *
     * @param cure how to be left with one spelling in this store
     * @throws MillraceException {@code invalid_configuration} if there are several
     */
    public static Optional<String> find(String name, Collection<String> stored, String cure) {
        List<String> spellings =
                stored.stream().filter(name::equalsIgnoreCase).sorted().toList();
        if (spellings.size() > 1) {
            throw Code.INVALID_CONFIGURATION.failure("documents: the store holds " + String.join(" and ", spellings)
                    + ", but letter case does not tell two collections apart; " + cure);
        }
        return spellings.stream().findFirst();
    }
}
