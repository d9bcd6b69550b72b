package dev.millrace.internal.view.operate;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchStore;
import java.util.UUID;

/** What the search store is asked before a new version of a searchable view enters the catalog. */
public final class NewIndexes {
    private NewIndexes() {}

    /** Only the server can judge settings, and it should do so before the version is spent. */
    public static void checkSettings(SearchStore store, ViewOutline outline) {
        IndexDefinition definition =
                Generation.fresh(0, outline, Position.START).indexDefinition();
        if (definition.settings().equals(Json.EMPTY_OBJECT)
                && definition.mappings().equals(Json.EMPTY_OBJECT)) {
            return;
        }
        // Members that start together must not meet each other's trials.
        String trial = ViewCatalog.keyOf(outline.name()) + "-" + UUID.randomUUID() + ".0";
        try {
            store.create(trial, definition);
        } catch (MillraceException e) {
            // The catalog does not name it, so a sweep may take it as soon as the server has accepted it.
            if (e.code() != Code.INDEX_MISSING) {
                throw e;
            }
        }
        try {
            store.drop(trial);
        } catch (MillraceException e) {
            // The settings have passed, and a sweep drops what is left, as it does after a crash.
            if (e.code() != Code.UNAVAILABLE) {
                throw e;
            }
        }
    }

    /**
     * Returns the highest generation number among a view's indexes, or 0. They may have outlived their catalog, and a
     * new generation of the same number would take their documents for its own.
     */
    public static int lastNumber(SearchStore store, String view) {
        return store.identities().keySet().stream()
                .filter(name -> name.matches(view + "\\.\\d{1,9}"))
                .mapToInt(name -> Integer.parseInt(name.substring(view.length() + 1)))
                .max()
                .orElse(0);
    }
}
