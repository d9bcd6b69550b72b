package dev.millrace.internal.view.catalog;

import dev.millrace.document.Catalog;

/** Says which views a catalog holds, without a log and without running them. */
public final class StoredViews {
    private StoredViews() {}

    public static boolean any(Catalog catalog) {
        return new ViewCatalog(catalog).read().stream().anyMatch(entry -> entry.live() != null);
    }

    /** Returns whether there is a view of this name, in any letter case. */
    public static boolean has(Catalog catalog, String view) {
        return new ViewCatalog(catalog).read(ViewCatalog.keyOf(view)).live() != null;
    }
}
