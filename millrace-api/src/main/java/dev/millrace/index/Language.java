package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A language whose stems and stop words a search can use. Each stands for Lucene's analyser of that name. */
public enum Language {
    ARABIC,
    ARMENIAN,
    BASQUE,
    BENGALI,
    BRAZILIAN,
    BULGARIAN,
    CATALAN,
    CZECH,
    DANISH,
    DUTCH,
    ENGLISH,
    ESTONIAN,
    FINNISH,
    FRENCH,
    GALICIAN,
    GERMAN,
    GREEK,
    HINDI,
    HUNGARIAN,
    INDONESIAN,
    IRISH,
    ITALIAN,
    LATVIAN,
    LITHUANIAN,
    NORWEGIAN,
    PORTUGUESE,
    ROMANIAN,
    RUSSIAN,
    SERBIAN,
    SPANISH,
    SWEDISH,
    TURKISH;

    /** Returns the name as YAML spells it. */
    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
