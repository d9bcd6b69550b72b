package dev.millrace.internal.client;

import dev.millrace.internal.command.SnapshotStore;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps the snapshots that were used last in the client's memory, so that reading an entity needs no right to write. */
final class SnapshotCache implements SnapshotStore {
    private static final System.Logger LOG = System.getLogger(SnapshotCache.class.getName());
    private static final long MOST_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Map<String, byte[]> snapshots = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Class<?>> warnedOf = new HashSet<>();
    private long bytes;
    private String log = "";
    private long erasures;

    @Override
    public synchronized Optional<byte[]> read(String key) {
        return Optional.ofNullable(snapshots.get(key));
    }

    @Override
    public synchronized void save(String key, byte[] snapshot, long erasuresSeen) {
        if (erasuresSeen == erasures) {
            remove(key);
            snapshots.put(key, snapshot);
            bytes += weight(key, snapshot);
            while (bytes > MOST_BYTES) {
                remove(snapshots.keySet().iterator().next());
            }
        }
    }

    @Override
    public synchronized void refused(Class<?> type, String why) {
        if (warnedOf.add(type)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Entities of {0} get no snapshots, and are folded from their first event: {1}",
                    type.getName(),
                    why);
        }
    }

    /** Forgets all snapshots if they were made from another log, or under another number of requests to erase. */
    synchronized void keepOnly(String logNow, long erasuresNow) {
        if (!logNow.equals(log) || erasuresNow != erasures) {
            log = logNow;
            erasures = erasuresNow;
            snapshots.clear();
            bytes = 0;
        }
    }

    private void remove(String key) {
        byte[] old = snapshots.remove(key);
        bytes -= old == null ? 0 : weight(key, old);
    }

    private static long weight(String key, byte[] snapshot) {
        return 128 + 2L * key.length() + snapshot.length;
    }
}
