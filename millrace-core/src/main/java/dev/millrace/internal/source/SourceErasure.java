package dev.millrace.internal.source;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.removal.ErasureGuard;
import dev.millrace.log.StreamId;
import dev.millrace.source.Keep;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Sees to it that a row which is erased stays so, and also leaves the rows that included it. */
final class SourceErasure implements ErasureGuard {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Sources sources;
    private final SourceServices services;

    SourceErasure(Sources sources, SourceServices services) {
        this.sources = sources;
        this.services = services;
    }

    /** Refuses the erasure of a row that the next scan would bring back. */
    @Override
    public void checkErasable(StreamId stream) {
        Optional<SourceEntry> entry = tableOf(stream);
        if (entry.isEmpty() || !hasRow(stream)) {
            return;
        }
        sources.hasCaughtUp(entry.get(), PATIENCE);
        if (hasRow(stream)) {
            String name = entry.get().name();
            throw Code.WRONG_STATE.failure("source " + name
                    + " still has this stream's row, and a scan would bring it back; delete the row in its database first. To clear only what its rows held before, erase the stream "
                    + SourceEvents.prefixOf(name));
        }
    }

    /** Any source of the same database may include the row, or have done so under earlier settings. */
    @Override
    public Set<String> awaitIncluders(StreamId stream) {
        Optional<SourceEntry> own = tableOf(stream);
        if (own.isEmpty()) {
            return Set.of();
        }
        Set<String> prefixes = new TreeSet<>();
        for (SourceEntry entry : services.registry().refresh().values()) {
            if (entry.keep() == Keep.LAST && entry.database().equals(own.get().database())) {
                if (!entry.dropped() && !sources.hasCaughtUp(entry, PATIENCE)) {
                    throw sources.behind(entry.name());
                }
                prefixes.add(SourceEvents.prefixOf(entry.name()));
            }
        }
        return prefixes;
    }

    private Optional<SourceEntry> tableOf(StreamId stream) {
        return sources.find(SourceEvents.sourceOf(stream.value())).filter(SourceEntry::hasRows);
    }

    private boolean hasRow(StreamId stream) {
        return services.log()
                .last(stream)
                .filter(last -> !RowEvents.isDeletion(last.type()))
                .isPresent();
    }
}
