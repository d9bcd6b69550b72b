package dev.millrace.internal.view.catalog;

import dev.millrace.document.Catalog;
import dev.millrace.internal.view.fold.ViewOutline;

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

    /** Returns whether a view has this version, or a later one. */
    public static boolean hasSeen(Catalog catalog, String view, int version) {
        ViewOutline highest =
                new ViewCatalog(catalog).read(ViewCatalog.keyOf(view)).highest();
        return highest != null && version <= highest.version();
    }
}
