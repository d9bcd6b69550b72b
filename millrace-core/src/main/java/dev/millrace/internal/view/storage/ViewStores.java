package dev.millrace.internal.view.storage;

import dev.millrace.document.DocumentStore;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.search.SearchStore;

/**
 * What views run on.
 *
 * @param search opened when the first view needs it
 */
public record ViewStores(
        LogTail tail, DocumentStore documents, GridSpace space, Lazy<SearchStore> search, SearchSetting searchSetting) {

    /** Where the search store is. */
    public enum SearchSetting {
        /** Every process that reaches the documents reaches it too. */
        SHARED,
        /** Embedded, beside documents that other processes can reach. */
        PRIVATE,
        /** There is none to open. */
        MISSING
    }

    public RedactedLog log() {
        return tail.log();
    }

    public Grid grid() {
        return space.grid();
    }

    /** Returns whether a view that asks for no search can be given an index. A private store is not opened just for that. */
    public boolean hasSearch() {
        return searchSetting == SearchSetting.SHARED || search.ifOpen().isPresent();
    }
}
