package dev.millrace.internal.view.catalog;

import dev.millrace.document.Catalog;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Records;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** The views' records in the catalog, and this member's latest knowledge of them. It is safe for any number of threads. */
public final class ViewCatalog {
    private static final String PREFIX = "view/";

    private final Records<ViewEntry> records;
    private final Map<String, CatalogRecord<ViewEntry>> known = new ConcurrentHashMap<>();

    /** The last state of each record that a restore of the catalog has undone. */
    private final Map<String, ViewEntry> undone = new ConcurrentHashMap<>();

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public ViewCatalog(Catalog catalog) {
        this.records = new Records<>(catalog, new ViewFormat());
    }

    /** Returns the name under which a view is stored. Search servers, like SQL, know no letter case in names. */
    public static String keyOf(String view) {
        return view.toLowerCase(Locale.ROOT);
    }

    /** Registers a quick listener, which is called whenever this member learns of a change. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    public ViewEntry cached(String key) {
        CatalogRecord<ViewEntry> record = known.get(key);
        return record == null ? ViewEntry.unused(key) : record.cached();
    }

    /** Returns all records in order of name, those of dropped views too. */
    public List<ViewEntry> cached() {
        return known.values().stream()
                .map(CatalogRecord::cached)
                .sorted(Comparator.comparing(ViewEntry::name))
                .toList();
    }

    public ViewEntry read(String key) {
        // Callers may ask for any name, so one that has no record must take no memory.
        return known.containsKey(key) || records.find(PREFIX + key).isPresent()
                ? record(key).read()
                : ViewEntry.unused(key);
    }

    public List<ViewEntry> read() {
        CatalogRecord.readAll(records, PREFIX, known.values(), name -> record(name.substring(PREFIX.length())));
        return cached();
    }

    /** Changes a record as {@link CatalogRecord#update} does. */
    public ViewEntry update(String key, UnaryOperator<ViewEntry> change) {
        return record(key).update(stored -> {
            ViewEntry current = stored.notRepeating(undone.getOrDefault(key, stored));
            return Pins.afterChange(current, change.apply(current));
        });
    }

    private CatalogRecord<ViewEntry> record(String key) {
        return known.computeIfAbsent(
                key,
                first -> new CatalogRecord<>(records, PREFIX + key, ViewEntry.unused(key), (before, wasUndone) -> {
                    if (wasUndone) {
                        undone.merge(key, before, ViewEntry::notRepeating);
                    }
                    listeners.forEach(Runnable::run);
                }));
    }
}
