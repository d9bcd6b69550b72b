package dev.millrace.generation;

import dev.millrace.document.Catalog;
import dev.millrace.document.Records;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The views' records in the catalog, and this member's latest knowledge of them. It is safe for any number of threads. */
final class ViewCatalog {
    private static final String PREFIX = "view/";

    private final Records<ViewEntry> records;
    private final Map<String, Records.Read<ViewEntry>> known = new ConcurrentHashMap<>();

    /** The last state of each record that a restore of the catalog has undone. */
    private final Map<String, ViewEntry> undone = new ConcurrentHashMap<>();

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    ViewCatalog(Catalog catalog) {
        this.records = new Records<>(catalog, new ViewFormat());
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
        Records.Read<ViewEntry> held = known.get(key);
        return held == null ? ViewEntry.unused(key) : held.value();
    }

    /** Returns all records in order of name, those of dropped views too. */
    List<ViewEntry> cached() {
        return known.values().stream()
                .map(Records.Read::value)
                .sorted(Comparator.comparing(ViewEntry::name))
                .toList();
    }

    ViewEntry read(String key) {
        return fetch(key).value();
    }

    List<ViewEntry> read() {
        Map<String, Records.Read<ViewEntry>> before = Map.copyOf(known);
        Map<String, Records.Read<ViewEntry>> stored =
                records.list(PREFIX, name -> before.get(name.substring(PREFIX.length())));
        before.keySet().forEach(key -> stored.putIfAbsent(PREFIX + key, Records.Read.absent(ViewEntry.unused(key))));
        stored.values().forEach(record -> learn(before.get(record.value().name()), record));
        return cached();
    }

    /** Changes a record atomically. The change may be tried several times, and what it throws leaves all as it was. */
    ViewEntry update(String key, UnaryOperator<ViewEntry> change) {
        while (true) {
            Records.Read<ViewEntry> seen = fetch(key);
            ViewEntry current = seen.value().notRepeating(undone.getOrDefault(key, seen.value()));
            ViewEntry changed = Pins.afterChange(current, change.apply(current));
            if (changed.equals(seen.value())) {
                return changed;
            }
            Optional<Records.Read<ViewEntry>> written = records.replace(PREFIX + key, seen, changed);
            if (written.isPresent()) {
                learn(seen, written.get());
                return changed;
            }
        }
    }

    private Records.Read<ViewEntry> fetch(String key) {
        Records.Read<ViewEntry> before = known.get(key);
        Records.Read<ViewEntry> stored = records.get(PREFIX + key, ViewEntry.unused(key), before);
        if (before != null || stored.stamp() != Catalog.ABSENT) {
            learn(before, stored);
        }
        return stored;
    }

    /** The store has the last word over what was known before it was asked, even if it has been restored since. */
    private void learn(Records.@Nullable Read<ViewEntry> before, Records.Read<ViewEntry> news) {
        if (news.equals(before)) {
            return;
        }
        String key = news.value().name();
        if (before != null && before.stamp() >= news.stamp()) {
            undone.merge(key, before.value(), ViewEntry::notRepeating);
        }
        known.merge(key, news, (held, same) -> held.equals(before) || news.stamp() > held.stamp() ? news : held);
        listeners.forEach(Runnable::run);
    }
}
