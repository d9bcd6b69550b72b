package dev.millrace.hazelcast.request;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.partition.MigrationAwareService;
import com.hazelcast.internal.partition.PartitionMigrationEvent;
import com.hazelcast.internal.partition.PartitionReplicationEvent;
import com.hazelcast.internal.services.ManagedService;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.spi.impl.operationservice.Operation;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.hazelcast.storage.MemberHealth;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.hazelcast.storage.Slots;
import dev.millrace.spi.grid.GridMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Millrace's state inside a Hazelcast member. As a Hazelcast service it is told of each migration and merge, so marks are
 * treated as their entries are: they move with the partition, and have no backups.
 */
public final class MemberService implements ManagedService, MigrationAwareService {
    public static final String NAME = "millrace";

    private static final int HOLDER = 0;

    private final MemberHealth health = new MemberHealth();
    private final Presences presences = new Presences();
    private final Map<String, GridMap> opened = new ConcurrentHashMap<>();
    private @Nullable Initialized parts;

    private record Initialized(NodeEngine engine, Slots slots, LocalMaps localMaps) {}

    @Override
    public void init(NodeEngine engine, Properties properties) {
        parts = new Initialized(engine, new Slots(engine, health), new LocalMaps(engine, health));
    }

    public NodeEngine engine() {
        return requireNonNull(parts).engine();
    }

    Slots slots() {
        return requireNonNull(parts).slots();
    }

    public LocalMaps localMaps() {
        return requireNonNull(parts).localMaps();
    }

    public MemberHealth health() {
        return health;
    }

    public Presences presences() {
        return presences;
    }

    /** Drops a partition's mark and then its entries. Only on its thread, and under its lock. */
    void free(String map, int partition) {
        if (slots().get(map, partition) != null) {
            slots().drop(map, partition);
            localMaps().free(map, partition);
        }
    }

    /** Returns the maps that this member has opened, by their names in the grid. */
    Map<String, GridMap> opened() {
        return opened;
    }

    @Override
    public void beforeMigration(PartitionMigrationEvent event) {
        if (event.getCurrentReplicaIndex() == HOLDER) {
            slots().beforeLeaving(event.getPartitionId());
        }
    }

    @Override
    public @Nullable Operation prepareReplicationOperation(PartitionReplicationEvent event) {
        if (event.getReplicaIndex() != HOLDER) {
            return null;
        }
        Map<String, Slot> slots = slots().in(event.getPartitionId());
        return new RequestOperation(new MemberRequests.Arrive(
                event.getPartitionId(),
                slots,
                slots.keySet().stream().collect(Collectors.toMap(map -> map, localMaps()::indexesOf))));
    }

    @Override
    public void commitMigration(PartitionMigrationEvent event) {
        if (event.getNewReplicaIndex() != HOLDER) {
            slots().drop(event.getPartitionId());
        } else if (!slots().hasRoomFor(0)) {
            // Hazelcast cannot be refused a partition. Loading it again finds out which map has to leave.
            int partition = event.getPartitionId();
            slots().locked(partition, () -> {
                slots().in(partition).forEach((map, slot) -> {
                    if (slot.census().bytes() > 0) {
                        free(map, partition);
                    }
                });
                return true;
            });
        }
    }

    @Override
    public void rollbackMigration(PartitionMigrationEvent event) {
        if (event.getCurrentReplicaIndex() != HOLDER) {
            slots().drop(event.getPartitionId());
        }
    }

    /** Called on the joining side of a healed split, whose entries Hazelcast has just discarded. */
    @Override
    public void reset() {
        PartitionSet.ALL.forEach(slots()::drop);
    }

    @Override
    public void shutdown(boolean terminate) {
        opened.clear();
    }
}
