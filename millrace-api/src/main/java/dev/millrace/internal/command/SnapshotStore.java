package dev.millrace.internal.command;

import java.util.Optional;

/** Where snapshots are kept. It is a cache: a call may do nothing, or find nothing. */
public interface SnapshotStore {

    SnapshotStore NONE = new SnapshotStore() {
        @Override
        public Optional<byte[]> read(String key) {
            return Optional.empty();
        }

        @Override
        public void save(String key, byte[] snapshot, long erasures) {}

        @Override
        public void refused(Class<?> type, String why) {}
    };

    Optional<byte[]> read(String key);

    /** Saves nothing if there are more requests to erase than the state has left out. */
    void save(String key, byte[] snapshot, long erasures);

    /** Is told why a type of state gets no snapshot. */
    void refused(Class<?> type, String why);
}
