package dev.millrace.generation;

import dev.millrace.document.DocumentStore;
import dev.millrace.grid.Grid;
import dev.millrace.index.SearchStore;
import dev.millrace.log.LogReader;
import dev.millrace.task.Lazy;

/**
 * What views run on.
 *
 * @param search opened when the first view needs it
 * @param searchIsPrivate whether other processes can reach the documents but not the indexes
 */
public record Stores(
        LogReader log, DocumentStore documents, Grid grid, Lazy<SearchStore> search, boolean searchIsPrivate) {}
