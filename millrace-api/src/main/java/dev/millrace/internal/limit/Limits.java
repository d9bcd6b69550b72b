package dev.millrace.internal.limit;

import dev.millrace.failure.Code;

/** The limits that hold on every back end. */
public final class Limits {
    /** Of a stream id, key, event id or type, in UTF-8. */
    public static final int ID_BYTES = 512;

    /** Of an event's data and metadata together. */
    public static final int EVENT_BYTES = 1 << 20;

    /** Of arrays and objects within an event's data or metadata, or within a document. */
    public static final int NESTING_DEPTH = 100;

    public static final int EVENT_TAGS = 32;

    /** What a tag's entry in the index counts towards the limit of an append, beside its text. */
    public static final int TAG_ENTRY_BYTES = 48;

    /** Of the items of a query, and of those of an append's conditions together. */
    public static final int QUERY_ITEMS = 1_000;

    public static final int APPEND_EVENTS = 1_000;
    public static final int APPEND_BYTES = 4 << 20;
    public static final int DOCUMENT_BYTES = 4 << 20;
    public static final int DEFAULT_PAGE_ITEMS = 100;
    public static final int PAGE_ITEMS = 4_096;

    /** A page is cut short once it holds this much. */
    public static final int PAGE_BYTES = 16 << 20;

    public static final int SQL_ROWS = 100_000;

    private Limits() {}

    /** Returns the number of items if a page may hold that many. */
    public static int checkPageItems(int items) {
        if (items < 1 || items > PAGE_ITEMS) {
            throw Code.INVALID_INPUT.failure(
                    "limit is " + items + "; give 1 to " + PAGE_ITEMS + " and read further pages for the rest");
        }
        return items;
    }

    /** Refuses a store whose format is newer than the one that this release writes. */
    public static void checkFormat(String store, int found, int supported) {
        if (found > supported) {
            throw Code.NEWER_FORMAT.failure(store + " has format " + found + ", and this release reads up to format "
                    + supported + "; upgrade Millrace to open it");
        }
    }
}
