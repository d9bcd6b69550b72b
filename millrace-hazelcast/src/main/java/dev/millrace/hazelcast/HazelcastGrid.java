package dev.millrace.hazelcast;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Schema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The grid, as one member reaches it. */
final class HazelcastGrid implements Grid {
    private final MemberService service;
    private final Calls calls;

    HazelcastGrid(MemberService service, Calls calls) {
        this.service = service;
        this.calls = calls;
    }

    @Override
    public GridMap map(String name, Schema schema) {
        calls.checkOpen();
        String map = Records.PREFIX + name;
        HazelcastGridMap known = service.opened().get(map);
        return known != null
                ? known
                : service.opened().computeIfAbsent(map, absent -> new HazelcastGridMap(map, schema, calls));
    }

    @Override
    public Set<String> maps() {
        return calls.askAll(new MemberRequests.MapNames()).stream()
                .flatMap(List::stream)
                .map(map -> map.substring(Records.PREFIX.length()))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Each partition loses mark and entries in one step, so neither a migration nor a late writer can part them. */
    @Override
    public void destroy(String name) {
        String map = Records.PREFIX + name;
        calls.onPartitions(
                PartitionSet.ALL, Calls.LONG_LIMIT, partition -> new PartitionRequests.Destroy(map, partition));
        calls.askAll(new MemberRequests.Forget(map));
    }
}
