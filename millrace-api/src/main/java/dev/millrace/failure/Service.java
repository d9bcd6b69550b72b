package dev.millrace.failure;

import java.util.Locale;

/** One of the services that Millrace runs on. */
public enum Service {
    LOG,
    DOCUMENTS,
    SEARCH,
    GRID;

    /** Returns the name that settings and messages use, such as {@code log}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
