package dev.millrace.generation;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** The views' records in the catalog, and this member's latest knowledge of them. It is safe for any number of threads. */
final class ViewCatalog {
    private static final String PREFIX = "view/";

    private final Catalog catalog;
    private final Map<String, Known> known = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    private record Known(long stamp, ViewEntry entry) {}

    ViewCatalog(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns the name under which a view is stored. Search servers, like SQL, know no letter case in names. */
    static String keyOf(String view) {
        return view.toLowerCase(Locale.ROOT);
    }

    /** Has a quick listener called whenever this member learns of a change. */
    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    ViewEntry cached(String key) {
        Known held = known.get(key);
        return held == null ? ViewEntry.unused(key) : held.entry;
    }

    /** Returns all records in order of name, those of dropped views too. */
    List<ViewEntry> cached() {
        return known.values().stream()
                .map(Known::entry)
                .sorted(Comparator.comparing(ViewEntry::name))
                .toList();
    }

    ViewEntry read(String key) {
        return fetch(key).entry;
    }

    List<ViewEntry> read() {
        catalog.list(PREFIX).forEach((name, record) -> decode(name.substring(PREFIX.length()), record));
        return cached();
    }

    /** Changes a record atomically. The change may be tried several times, and what it throws leaves all as it was. */
    ViewEntry update(String key, UnaryOperator<ViewEntry> change) {
        while (true) {
            Known seen = fetch(key);
            ViewEntry changed = change.apply(seen.entry);
            if (changed.equals(seen.entry)) {
                return changed;
            }
            if (catalog.compareAndSet(PREFIX + key, seen.stamp, Json.of(changed))) {
                return learn(new Known(seen.stamp + 1, changed)).entry;
            }
        }
    }

    private Known fetch(String key) {
        return catalog.get(PREFIX + key)
                .map(record -> decode(key, record))
                .orElseGet(() -> new Known(Catalog.ABSENT, ViewEntry.unused(key)));
    }

    private Known decode(String key, Catalog.Stamped record) {
        Known held = known.get(key);
        return held != null && held.stamp == record.stamp()
                ? held
                : learn(new Known(record.stamp(), record.value().as(ViewEntry.class)));
    }

    private Known learn(Known news) {
        Known newest = known.merge(news.entry.name(), news, (held, other) -> other.stamp > held.stamp ? other : held);
        if (newest.stamp == news.stamp) {
            listeners.forEach(Runnable::run);
        }
        return news;
    }
}
