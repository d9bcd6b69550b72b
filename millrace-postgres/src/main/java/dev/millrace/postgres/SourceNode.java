package dev.millrace.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's place in a source's rows.
 *
 * @param link how the table above leads here; null for the source's own table
 * @param property its name in the row above
 * @param isJoinTable whether it is only the way to its one include, and none of its columns is shown
 */
record SourceNode(
        TableShape table,
        @Nullable ForeignKey link,
        String property,
        boolean isJoinTable,
        List<TableShape.Column> shown,
        List<SourceNode> includes) {
    /** Returns the columns whose values, old and new, tell which of the source's rows a change here concerns. */
    List<String> watched() {
        return link == null ? table.key() : link.otherColumns();
    }

    /** Returns whether several of its rows belong to one above. */
    boolean isMany() {
        return link != null && link.isIncoming();
    }

    /** Returns the way from this node to itself and to each below it. */
    List<List<SourceNode>> paths() {
        List<List<SourceNode>> paths = new ArrayList<>(List.of(List.of(this)));
        for (SourceNode include : includes) {
            include.paths()
                    .forEach(below -> paths.add(
                            Stream.concat(Stream.of(this), below.stream()).toList()));
        }
        return paths;
    }

    /** Returns this node and all below it. */
    List<SourceNode> all() {
        return paths().stream().map(path -> path.get(path.size() - 1)).toList();
    }

    /** A parent's old values are not needed: the rows that referred to them must change too. */
    boolean needsOldValues() {
        return link == null || isMany();
    }
}
