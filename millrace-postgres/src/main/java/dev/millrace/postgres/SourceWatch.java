package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the changes to one source's tables, and turns them into the keys of its rows along the foreign keys. */
final class SourceWatch {
    /** Changes that concern more rows than this are cured by a scan, which needs no list of keys. */
    private static final int MOST_KEYS =
            (int) Math.min(1 << 20, Runtime.getRuntime().maxMemory() / 4_096);

    private final SourcePlan plan;
    private final List<NodeWatch> nodes;
    private boolean isLost;

    SourceWatch(SourcePlan plan) {
        this.plan = plan;
        this.nodes = plan.root().paths().stream().map(NodeWatch::new).toList();
    }

    /** Returns the watches of a table or partition. */
    Stream<PgOutput.Watch> of(long oid) {
        return nodes.stream()
                .filter(watch -> watch.node.table().parts().stream().anyMatch(part -> part.oid() == oid))
                .map(PgOutput.Watch.class::cast);
    }

    /** Forgets the changes so far, and returns whether there were any. */
    boolean discard() {
        boolean hadAny = isLost || nodes.stream().anyMatch(watch -> !watch.values.isEmpty());
        nodes.forEach(watch -> watch.values.clear());
        isLost = false;
        return hadAny;
    }

    /**
     * Returns the keys that the changes so far concern, or nothing if all must be scanned. It goes by the links as they are
     * now: one that has changed meanwhile is a change of its own, which names the rows on both sides.
     */
    Optional<Set<String>> takeKeys(Connection connection) throws SQLException {
        Set<String> keys = new LinkedHashSet<>();
        try {
            for (NodeWatch watch : nodes) {
                if (!isLost && !watch.values.isEmpty()) {
                    watch.addKeys(connection, keys);
                    isLost = keys.size() >= MOST_KEYS;
                }
            }
        } catch (SQLException e) {
            // A value from before a column changed its type.
            if (!SourceSession.isBadValue(e)) {
                throw e;
            }
            isLost = true;
        }
        Optional<Set<String>> found = isLost ? Optional.empty() : Optional.of(keys);
        discard();
        return found;
    }

    private final class NodeWatch implements PgOutput.Watch {
        final List<SourceNode> path;
        final SourceNode node;
        final Set<List<String>> values = new LinkedHashSet<>();

        NodeWatch(List<SourceNode> path) {
            this.path = path;
            this.node = path.get(path.size() - 1);
        }

        @Override
        public List<String> columns() {
            return node.watched();
        }

        @Override
        public boolean needsOldValues() {
            return node.needsOldValues();
        }

        @Override
        public void changed(List<String> changed) {
            values.add(changed);
        }

        @Override
        public void lost() {
            isLost = true;
        }

        void addKeys(Connection connection, Set<String> keys) throws SQLException {
            if (path.size() == 1 && plan.hasPlainKey()) {
                values.forEach(value -> keys.add(value.get(0)));
            } else {
                List<List<String>> all = List.copyOf(values);
                PostgresRows.copy(
                        connection,
                        path.size() == 1 ? plan.keysFor(all) : plan.keysAbove(path, all, MOST_KEYS),
                        (key, none) -> keys.add(key));
            }
        }
    }
}
