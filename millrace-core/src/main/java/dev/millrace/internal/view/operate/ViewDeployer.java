package dev.millrace.internal.view.operate;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.SearchStore;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the definitions that an application gives, and enters them in the catalog. */
public record ViewDeployer(
        LogReader log,
        Lazy<SearchStore> search,
        ViewCatalog catalog,
        LocalDefinitions definitions,
        HistoryCheck history) {
    private static final Logger LOG = LoggerFactory.getLogger(ViewDeployer.class);

    /** Registers the definitions that a member starts with, and applies the highest version of each view. */
    public void declare(List<BoundView<?>> views) {
        views.forEach(this::check);
        views.stream()
                .filter(view -> views.stream()
                        .noneMatch(other -> keyOf(other).equals(keyOf(view))
                                && other.outline().version() > view.outline().version()))
                .forEach(this::checkHistory);
        views.forEach(this::adoptShape);
        views.forEach(definitions::add);
        Map<String, ViewOutline> highest = new TreeMap<>();
        for (BoundView<?> view : views) {
            highest.merge(
                    keyOf(view), view.outline(), BinaryOperator.maxBy(Comparator.comparingInt(ViewOutline::version)));
        }
        highest.values().forEach(this::record);
    }

    /** Applies a definition: a version above all earlier ones starts a build, and any other changes nothing. */
    public ViewEntry apply(BoundView<?> view) {
        check(view);
        checkHistory(view);
        adoptShape(view);
        ViewEntry entry = record(view.outline());
        definitions.add(view);
        return entry;
    }

    private static String keyOf(BoundView<?> view) {
        return ViewCatalog.keyOf(view.definition().name());
    }

    private void check(BoundView<?> view) {
        ViewOutline outline = view.outline();
        view.projection();
        ViewEntry entry = catalog.read(ViewCatalog.keyOf(outline.name()));
        entry.checkAgreesWith(outline);
        if (outline.search() != null) {
            IndexLayout.check(outline.schema(), outline.search());
            SearchStore store = search.get();
            if (!entry.hasSeen(outline)) {
                checkSettings(store, outline);
            }
        }
    }

    /** An older version is on its way out, and retention waits for that. */
    private void checkHistory(BoundView<?> view) {
        ViewOutline highest = catalog.cached(keyOf(view)).highest();
        if (highest == null || highest.version() <= view.outline().version()) {
            history.check(view.outline(), view.projection());
        }
    }

    private void adoptShape(BoundView<?> view) {
        catalog.update(keyOf(view), entry -> entry.adoptingShapeOf(view.outline()));
    }

    private ViewEntry record(ViewOutline outline) {
        Position head = log.head();
        String view = ViewCatalog.keyOf(outline.name());
        int taken =
                outline.search() == null || catalog.cached(view).hasSeen(outline) ? 0 : lastNumber(search.get(), view);
        ViewEntry entry = catalog.update(view, old -> old.skippingTo(taken).applying(outline, head));
        if (entry.active().stream().noneMatch(generation -> generation.outline().version() == outline.version())) {
            LOG.warn(
                    "Version {} of view {} is older, cancelled or rolled back, and changes nothing; version {} is live",
                    outline.version(),
                    outline.name(),
                    entry.requireLive().outline().version());
        }
        return entry;
    }

    /** Only the server can judge settings, and it should do so before the version is spent. */
    private static void checkSettings(SearchStore store, ViewOutline outline) {
        IndexDefinition definition =
                Generation.fresh(0, outline, Position.START).indexDefinition();
        if (definition.options().settings().equals(Json.EMPTY_OBJECT)
                && definition.options().mappings().equals(Json.EMPTY_OBJECT)) {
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
    private static int lastNumber(SearchStore store, String view) {
        return store.identities().keySet().stream()
                .filter(name -> name.matches(view + "\\.\\d{1,9}"))
                .mapToInt(name -> Integer.parseInt(name.substring(view.length() + 1)))
                .max()
                .orElse(0);
    }
}
