package dev.millrace.internal.view.storage;

import dev.millrace.document.DocumentStore;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.search.SearchStore;

/**
 * What views run on.
 *
 * @param search opened when the first view needs it
 * @param searchIsPrivate whether other processes can reach the documents but not the indexes
 */
public record ViewStores(
        LogReader log, DocumentStore documents, Grid grid, Lazy<SearchStore> search, boolean searchIsPrivate) {}
