package dev.millrace.postgres;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are nested in a source's, for where a path of names does not say enough. It is immutable.
 *
 * <pre>{@code
 * Include.table("employee").via("customer_support_rep_id_fkey").as("rep").include("office")
 * }</pre>
 */
public final class Include {
    final String table;
    final @Nullable String via;
    final @Nullable String as;
    final boolean children;
    final List<Include> includes;

    private Include(String table, @Nullable String via, @Nullable String as, boolean children, List<Include> includes) {
        this.table = table;
        this.via = via;
        this.as = as;
        this.children = children;
        this.includes = includes;
    }

    /** Names the table, with its schema if need be. */
    public static Include table(String table) {
        SqlNames.parts(table);
        return new Include(table, null, null, false, List.of());
    }

    /** Reads a path of tables, such as {@code album.artist}. */
    public static Include path(String path) {
        List<String> tables = SqlNames.parts(path);
        Include inner = table(tables.get(tables.size() - 1));
        for (int i = tables.size() - 2; i >= 0; i--) {
            inner = table(tables.get(i)).include(inner);
        }
        return inner;
    }

    /** Chooses among several ways to the table, by the name of a foreign key or of a join table. */
    public Include via(String constraint) {
        return new Include(table, constraint, as, children, includes);
    }

    /** Names the property; by default it has the table's name. */
    public Include as(String property) {
        return new Include(table, via, property, children, includes);
    }

    /** Takes the rows that refer to this one, where a foreign key leads both ways, as one within a table does. */
    public Include children() {
        return new Include(table, via, as, true, includes);
    }

    /** Nests further tables, given as paths, in this one. */
    public Include include(String... paths) {
        return include(Arrays.stream(paths).map(Include::path).toArray(Include[]::new));
    }

    public Include include(Include... more) {
        return new Include(table, via, as, children, merged(includes, more));
    }

    /** Joins those that name the same way, so that {@code album.artist} and {@code album.label} share one album. */
    static List<Include> merged(List<Include> earlier, Include... more) {
        List<Include> all = new ArrayList<>(earlier);
        for (Include next : more) {
            int same = IntStream.range(0, all.size())
                    .filter(i -> all.get(i).isSameWay(next))
                    .findFirst()
                    .orElse(-1);
            if (same < 0) {
                all.add(next);
            } else {
                all.set(same, all.get(same).include(next.includes.toArray(Include[]::new)));
            }
        }
        return List.copyOf(all);
    }

    private boolean isSameWay(Include other) {
        return table.equals(other.table)
                && Objects.equals(via, other.via)
                && Objects.equals(as, other.as)
                && children == other.children;
    }
}
