package dev.millrace.internal.catalog;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One record of the catalog, and this member's latest knowledge of it. It is safe for any number of threads. */
public final class CatalogRecord<T> {
    private final Records<T> records;
    private final String name;
    private final T absent;
    private final AtomicReference<Records.Read<T>> known;

    /** Hears of a change to the record, once {@link #cached} shows it. */
    public interface ChangeListener<T> {
        /** Is told the earlier value, and whether the catalog has been put back to an earlier state. */
        void changed(T before, boolean wasUndone);
    }

    private final ChangeListener<T> listener;

    /** Takes in {@code absent} what stands for the record while there is none. */
    public CatalogRecord(Records<T> records, String name, T absent) {
        this(records, name, absent, (before, wasUndone) -> {});
    }

    public CatalogRecord(Records<T> records, String name, T absent, ChangeListener<T> listener) {
        this.records = records;
        this.name = name;
        this.absent = absent;
        this.listener = listener;
        this.known = new AtomicReference<>(Records.Read.absent(absent));
    }

    /** Returns what this member last read or wrote. */
    public T cached() {
        return known().value();
    }

    public T read() {
        return fetch().value();
    }

    /** Changes the record atomically. The change may be tried several times, and what it throws leaves all as it was. */
    public T update(UnaryOperator<T> change) {
        return update(fetch(), change);
    }

    /** Saves a read by trying the change on {@link #cached} first. If that changes nothing, the store is not asked. */
    public T updateCached(UnaryOperator<T> change) {
        return update(known(), change);
    }

    /** Writes the record unless it exists. */
    public void create(T value) {
        records.replace(name, Records.Read.absent(absent), value);
    }

    /** Reads all the records whose names begin with a prefix in one call, and brings each one's cache up to date. */
    public static <T> void readAll(
            Records<T> records,
            String prefix,
            Collection<CatalogRecord<T>> open,
            Function<String, CatalogRecord<T>> opener) {
        Map<String, Records.Read<T>> before = new HashMap<>();
        open.forEach(each -> before.put(each.name, each.known()));
        Map<String, Records.Read<T>> stored = records.list(prefix, before::get);
        for (String name : Stream.concat(stored.keySet().stream(), before.keySet().stream())
                .distinct()
                .toList()) {
            CatalogRecord<T> record = opener.apply(name);
            Records.Read<T> none = Records.Read.absent(record.absent);
            record.learn(before.getOrDefault(name, none), stored.getOrDefault(name, none));
        }
    }

    private T update(Records.Read<T> first, UnaryOperator<T> change) {
        for (Records.Read<T> seen = first; ; seen = fetch()) {
            T changed = change.apply(seen.value());
            if (changed.equals(seen.value())) {
                return changed;
            }
            Optional<Records.Read<T>> written = records.replace(name, seen, changed);
            if (written.isPresent()) {
                learn(seen, written.get());
                return changed;
            }
        }
    }

    private Records.Read<T> known() {
        return requireNonNull(known.get());
    }

    private Records.Read<T> fetch() {
        Records.Read<T> before = known();
        Records.Read<T> stored = records.get(name, absent, before);
        learn(before, stored);
        return stored;
    }

    /** The store overrules what was known before it was asked, even if it has been restored since. */
    private void learn(Records.Read<T> before, Records.Read<T> news) {
        if (!news.equals(before)) {
            known.updateAndGet(held -> held.equals(before) || news.stamp() > held.stamp() ? news : held);
            listener.changed(before.value(), before.stamp() >= news.stamp());
        }
    }
}
