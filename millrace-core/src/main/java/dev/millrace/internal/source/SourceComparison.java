package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Row;
import dev.millrace.spi.source.RowReader;
import dev.millrace.spi.source.Source;
import dev.millrace.view.Verification;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Compares a source's rows with the log's last events, in bounded memory, while both change. It writes nothing. */
final class SourceComparison {
    private static final int LISTED_DIFFERENCES = 10_000;
    private static final int SUSPECTS_AT_ONCE = Feed.MOST_RECORDS;

    /** A suspect is a difference only if its row stays the same, and the log stays otherwise, through this many catch-ups. */
    private static final int ROUNDS = 3;

    private static final UUID NOTHING = new UUID(0, 0);

    private final Source source;
    private final SourceLog log;
    private final RowEvents events;
    private final Runnable catchUp;
    private final List<Verification.Difference> differences = new ArrayList<>();
    private final Set<String> suspects = new LinkedHashSet<>();
    private long checked;
    private long found;

    SourceComparison(Source source, SourceLog log, Runnable catchUp) {
        this.source = source;
        this.log = log;
        this.events = RowEvents.of(source);
        this.catchUp = catchUp;
    }

    Verification run() {
        catchUp.run();
        try (RowReader rows = source.read()) {
            String after = null;
            do {
                Map<String, UUID> page = new HashMap<>();
                after = rows.scan(after, SourceLog.STREAMS_PER_PAGE, row -> page.put(row.key(), digest(row)));
                checked += page.size();
                logged(page.keySet()).forEach((key, digest) -> {
                    if (!digest.equals(page.get(key))) {
                        suspects.add(key);
                    }
                });
                judge(rows, after == null);
            } while (after != null);
            do {
                List<String> keys = new ArrayList<>();
                after = log.lastEvents(source.name(), after, last -> {
                    if (!RowEvents.isDeletion(last.type())) {
                        keys.add(events.keyOf(last));
                    }
                });
                present(rows, keys).forEach((key, digest) -> {
                    if (digest.equals(NOTHING)) {
                        suspects.add(key);
                    }
                });
                judge(rows, after == null);
            } while (after != null);
        }
        return new Verification(checked, 0, found, differences, false);
    }

    private void judge(RowReader rows, boolean isLast) {
        ReadScope.current().check();
        if (suspects.isEmpty() || (!isLast && suspects.size() < SUSPECTS_AT_ONCE)) {
            return;
        }
        Map<String, UUID> wrong = present(rows, suspects);
        suspects.clear();
        Map<String, UUID> held = Map.of();
        for (int round = 0; round < ROUNDS && !wrong.isEmpty(); round++) {
            catchUp.run();
            Map<String, UUID> inLog = logged(wrong.keySet());
            Map<String, UUID> now = present(rows, wrong.keySet());
            wrong.entrySet()
                    .removeIf(row -> row.getValue().equals(inLog.get(row.getKey()))
                            || !row.getValue().equals(now.get(row.getKey())));
            held = inLog;
        }
        for (Map.Entry<String, UUID> row : wrong.entrySet()) {
            Verification.Kind kind = row.getValue().equals(NOTHING)
                    ? Verification.Kind.EXTRA
                    : NOTHING.equals(held.get(row.getKey())) ? Verification.Kind.MISSING : Verification.Kind.DIFFERENT;
            if (++found <= LISTED_DIFFERENCES) {
                String key = events.streamOf(row.getKey())
                        .value()
                        .substring(events.prefix().length());
                differences.add(new Verification.Difference(key, Verification.Copy.LOG, kind));
            }
        }
    }

    /** Returns a digest of what the source has under each key. */
    private Map<String, UUID> present(RowReader rows, Collection<String> keys) {
        Map<String, UUID> digests = new HashMap<>();
        keys.forEach(key -> digests.put(key, NOTHING));
        if (!keys.isEmpty()) {
            rows.read(List.copyOf(keys), row -> digests.replace(row.key(), digest(row)));
        }
        return digests;
    }

    /** Returns a digest of what the log has under each key. */
    private Map<String, UUID> logged(Collection<String> keys) {
        Map<StreamId, String> byStream = new HashMap<>();
        Map<String, UUID> digests = new HashMap<>();
        for (String key : keys) {
            byStream.put(events.streamOf(key), key);
            digests.put(key, NOTHING);
        }
        log.lastEvents(
                List.copyOf(byStream.keySet()),
                last -> digests.put(requireNonNull(byStream.get(last.stream())), digest(last.type(), last.data())));
        return digests;
    }

    private UUID digest(Row row) {
        NewEvent event = events.eventOf(row);
        return digest(event.type(), event.payload().json());
    }

    private static UUID digest(String type, Json data) {
        return RowEvents.isDeletion(type) ? NOTHING : UUID.nameUUIDFromBytes(data.bytes());
    }
}
