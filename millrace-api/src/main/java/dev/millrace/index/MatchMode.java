package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Which documents the words of a search find. */
public enum MatchMode {
    /** Those with every word and phrase. */
    ALL,
    /** Those with any word or phrase. */
    ANY,
    /**
     * What a search box should find. The last word may be a beginning, a word that no document has may have a typo, and
     * words match with or without their separators. If no document has them all, any will do.
     */
    BEST;

    /** Returns the name as YAML and HTTP spell it. */
    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
