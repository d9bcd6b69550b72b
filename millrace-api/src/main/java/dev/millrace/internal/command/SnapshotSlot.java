package dev.millrace.internal.command;

import com.fasterxml.jackson.core.JsonParser;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The place of one entity's snapshot. A stream or tag has four for each type of state, so versions that run together keep their
 * own, and those of past versions are overwritten instead of piling up.
 */
final class SnapshotSlot<T> {

    private static final int SLOTS = 4;

    private final SnapshotStore store;
    private final Class<T> type;
    private final Mapping mapping;
    private final String fingerprint;
    private String key = "";
    private @Nullable Snapshot found;

    private SnapshotSlot(SnapshotStore store, Class<T> type, Mapping mapping, String fingerprint) {
        this.store = store;
        this.type = type;
        this.mapping = mapping;
        this.fingerprint = fingerprint;
    }

    /**
     * Finds the slot with this entity's snapshot, or else an empty one, or else the one that is furthest behind.
     *
     * @param early the state after the entity's first page. It is part of the fingerprint, as a sample of what the code does
     * @param erasures how many requests to erase there are. One more voids the snapshot
     * @return null if the state cannot be written
     */
    static <T> @Nullable SnapshotSlot<T> find(
            SnapshotStore store, BoundEntity<T> entity, String subject, @Nullable T early, long erasures) {
        Class<T> type = entity.definition().type();
        Mapping mapping = entity.mapping().json();
        SnapshotSlot<T> slot;
        try {
            slot = new SnapshotSlot<>(
                    store,
                    type,
                    mapping,
                    CodeDigest.ofText(
                            entity.fingerprint(subject) + erasures + " " + sample(mapping.writeUnchecked(early))));
        } catch (MillraceException e) {
            store.refused(type, e.getMessage());
            return null;
        }
        slot.choose((entity.definition().isByTag() ? "tag\n" : "stream\n") + subject + "\n"
                + CodeDigest.ofText(type.getName()));
        return slot;
    }

    Optional<Snapshot> snapshot() {
        return Optional.ofNullable(found);
    }

    @Nullable
    T stateOf(Snapshot snapshot) {
        return snapshot.state().isNull() ? null : mapping.read(snapshot.state(), type);
    }

    /** Saves the state after an event, unless anything of it would be lost. */
    void save(@Nullable T state, Event last, Instant latest, long erasures) {
        Json json;
        try {
            json = state == null ? Json.NULL : mapping.writeWhole(state, type);
        } catch (MillraceException e) {
            store.refused(type, e.getMessage());
            return;
        }
        if (json.size() > Limits.DOCUMENT_BYTES) {
            store.refused(type, "one has more than 4 MiB; keep in it only what decisions need");
        } else {
            store.save(
                    key, new Snapshot(fingerprint, last.version(), last.position(), latest, json).encode(), erasures);
        }
    }

    private void choose(String prefix) {
        Position furthestBehind = Position.END;
        for (int slot = 0; slot < SLOTS; slot++) {
            Snapshot held = store.read(prefix + slot).flatMap(Snapshot::decode).orElse(null);
            if (held == null || held.fingerprint().equals(fingerprint)) {
                key = prefix + slot;
                found = held;
                return;
            }
            if (furthestBehind.isAfter(held.position())) {
                furthestBehind = held.position();
                key = prefix + slot;
            }
        }
    }

    /** Ignores order, since that of {@code Set.of} and {@code Map.of} differs from one process to the next. */
    private static long sample(Json state) {
        long sum = 0;
        try (JsonParser in = JsonCodec.parser(state.bytes())) {
            while (in.nextToken() != null) {
                long hash = in.getText().hashCode();
                sum += hash * hash * hash + hash;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sum;
    }
}
