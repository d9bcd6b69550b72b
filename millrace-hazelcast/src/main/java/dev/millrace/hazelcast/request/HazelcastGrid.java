package dev.millrace.hazelcast.request;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.query.Schema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The grid, as one member reaches it. */
public record HazelcastGrid(MemberService service, RequestSender sender) implements Grid {

    @Override
    public GridMap map(String name, Schema schema) {
        sender.checkOpen();
        String map = LocalMaps.PREFIX + name;
        return service.opened().computeIfAbsent(map, absent -> new HazelcastGridMap(map, schema, sender));
    }

    @Override
    public Set<String> maps() {
        return sender.askAll(new MemberRequests.MapNames()).stream()
                .flatMap(List::stream)
                .map(map -> map.substring(LocalMaps.PREFIX.length()))
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public void destroy(String name) {
        free(name, false);
        sender.askAll(new MemberRequests.Forget(LocalMaps.PREFIX + name));
    }

    @Override
    public void evict(String name) {
        free(name, true);
    }

    @Override
    public void readmit(String name) {
        sender.onPartitions(
                PartitionSet.ALL,
                RequestSender.LIMIT,
                partition -> new PartitionRequests.Readmit(LocalMaps.PREFIX + name, partition));
    }

    @Override
    public void limitTo(long bytes) {
        service.slots().limitTo(bytes);
    }

    @Override
    public List<GridUsage> usage() {
        return List.copyOf(sender.askAll(new MemberRequests.ReadUsage()));
    }

    /** Each partition drops its mark and entries in one step, so no migration or late write can separate them. */
    private void free(String name, boolean evicts) {
        sender.onPartitions(
                PartitionSet.ALL,
                RequestSender.LONG_LIMIT,
                partition -> new PartitionRequests.Free(LocalMaps.PREFIX + name, partition, evicts));
    }
}
