package dev.millrace.hazelcast;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.partition.MigrationAwareService;
import com.hazelcast.internal.partition.PartitionMigrationEvent;
import com.hazelcast.internal.partition.PartitionReplicationEvent;
import com.hazelcast.internal.services.ManagedService;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.spi.impl.operationservice.Operation;
import dev.millrace.cluster.PartitionSet;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What Millrace keeps inside a Hazelcast member. As one of its services, it is told of each migration and merge, and so
 * makes marks share the fate of their entries: they move with a partition, and are never backed up.
 */
final class MemberService implements ManagedService, MigrationAwareService {
    static final String NAME = "millrace";

    private static final int HOLDER = 0;

    private final Vitals vitals = new Vitals();
    private final Presences presences = new Presences();
    private final Map<String, HazelcastGridMap> opened = new ConcurrentHashMap<>();
    private @Nullable Parts parts;

    private record Parts(NodeEngine engine, Slots slots, Records records) {}

    @Override
    public void init(NodeEngine engine, Properties properties) {
        parts = new Parts(engine, new Slots(engine, vitals), new Records(engine, vitals));
    }

    NodeEngine engine() {
        return requireNonNull(parts).engine();
    }

    Slots slots() {
        return requireNonNull(parts).slots();
    }

    Records records() {
        return requireNonNull(parts).records();
    }

    Vitals vitals() {
        return vitals;
    }

    Presences presences() {
        return presences;
    }

    /** Returns the maps that this member has opened, by their names in the grid. */
    Map<String, HazelcastGridMap> opened() {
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
        return new Call(new MemberRequests.Arrive(
                event.getPartitionId(),
                slots,
                slots.keySet().stream().collect(Collectors.toMap(map -> map, records()::indexesOf))));
    }

    @Override
    public void commitMigration(PartitionMigrationEvent event) {
        if (event.getNewReplicaIndex() != HOLDER) {
            slots().drop(event.getPartitionId());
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
