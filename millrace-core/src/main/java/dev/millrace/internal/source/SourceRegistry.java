package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.document.Catalog;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The sources' records in the log's store, and this member's latest knowledge of them. It is safe for any number of threads. */
final class SourceRegistry {
    private static final String ENTRIES = "source.entry.";
    private static final String REPORTS = "source.report.";
    private static final String LEASES = "source.lease.";

    private final Catalog catalog;
    private final Records<SourceEntry> entries;
    private final Records<SourceReport> reports;
    private volatile Map<String, SourceEntry> known = Map.of();

    SourceRegistry(Catalog catalog) {
        this.catalog = catalog;
        this.entries = new Records<>(catalog, RecordFormat.of(SourceEntry.class));
        this.reports = new Records<>(catalog, RecordFormat.of(SourceReport.class));
    }

    /** Returns the entries by name, dropped ones too, as they were last read or written. */
    Map<String, SourceEntry> cached() {
        return known;
    }

    /** Returns the entry of a source that has not been dropped, as it was last read or written. */
    Optional<SourceEntry> active(@Nullable String name) {
        return Optional.ofNullable(name == null ? null : known.get(name)).filter(entry -> !entry.dropped());
    }

    synchronized Map<String, SourceEntry> refresh() {
        Map<String, SourceEntry> read = new TreeMap<>();
        entries.list(ENTRIES, name -> null)
                .values()
                .forEach(each -> read.put(each.value().name(), each.value()));
        known = read;
        return read;
    }

    /** Changes an entry atomically, beginning with {@code absent} if there is none. */
    synchronized SourceEntry update(SourceEntry absent, UnaryOperator<SourceEntry> change) {
        while (true) {
            Records.Read<SourceEntry> seen = entries.get(ENTRIES + absent.name(), absent, null);
            SourceEntry changed = change.apply(seen.value());
            if ((seen.stamp() != Catalog.ABSENT && changed.equals(seen.value()))
                    || entries.replace(ENTRIES + absent.name(), seen, changed).isPresent()) {
                Map<String, SourceEntry> all = new TreeMap<>(known);
                all.put(changed.name(), changed);
                known = all;
                return changed;
            }
        }
    }

    SourceReport report(String source) {
        return reports.find(REPORTS + source).orElse(SourceReport.NONE);
    }

    /** Returns whether it was written; it is not if another member wrote one just then. */
    boolean publish(String source, SourceReport report) {
        return reports.replace(REPORTS + source, reports.get(REPORTS + source, SourceReport.NONE, null), report)
                .isPresent();
    }

    Lease leaseOf(String database, InstantSource clock) {
        return new Lease(catalog, LEASES + UUID.nameUUIDFromBytes(database.getBytes(UTF_8)), clock);
    }
}
