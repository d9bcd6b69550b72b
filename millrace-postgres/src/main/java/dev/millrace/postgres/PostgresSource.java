package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import dev.millrace.query.Field;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.RowReader;
import dev.millrace.spi.source.RowShape;
import dev.millrace.spi.source.Source;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that Millrace follows, with the related rows that it includes. It is immutable; each method returns a changed
 * copy. {@link Postgres#source} begins one.
 *
 * <pre>{@code
 * Postgres.source("tracks", dataSource).table("track").include("album.artist", "genre").omit("bytes")
 * }</pre>
 */
public final class PostgresSource implements Source {

    private final String name;
    final SourceLogin login;
    final String table;
    final List<Include> includes;
    final List<String> omitted;
    final @Nullable String where;
    final @Nullable String zone;
    private final Keep keep;

    PostgresSource(String name, SourceLogin login) {
        this(Names.checkName("source", name), login, name, List.of(), List.of(), null, null, Keep.LAST);
    }

    private PostgresSource(
            String name,
            SourceLogin login,
            String table,
            List<Include> includes,
            List<String> omitted,
            @Nullable String where,
            @Nullable String zone,
            Keep keep) {
        this.name = name;
        this.login = login;
        this.table = table;
        this.includes = includes;
        this.omitted = omitted;
        this.where = where;
        this.zone = zone;
        this.keep = keep;
    }

    /** Names the table, as {@code table} or {@code schema.table}; by default it has the source's name. */
    public PostgresSource table(String table) {
        if (SqlNames.parts(table).size() > 2) {
            throw Code.INVALID_CONFIGURATION.failure("a table's name has at most one dot; write table or schema.table");
        }
        return new PostgresSource(name, login, table, includes, omitted, where, zone, keep);
    }

    /** Nests related rows in each row. A path such as {@code album.artist} goes along foreign keys either way, and through join tables. */
    public PostgresSource include(String... paths) {
        return include(Arrays.stream(paths).map(Include::path).toArray(Include[]::new));
    }

    public PostgresSource include(Include... more) {
        return new PostgresSource(name, login, table, Include.merged(includes, more), omitted, where, zone, keep);
    }

    /** Leaves columns out, such as {@code bytes} or {@code album.title}. */
    public PostgresSource omit(String... columns) {
        Arrays.stream(columns).forEach(SqlNames::parts);
        return new PostgresSource(
                name,
                login,
                table,
                includes,
                Stream.concat(omitted.stream(), Arrays.stream(columns)).toList(),
                where,
                zone,
                keep);
    }

    /** Takes only the rows for which an SQL condition holds. It must depend on nothing but the row's own columns. */
    public PostgresSource where(String condition) {
        return new PostgresSource(name, login, table, includes, omitted, condition, zone, keep);
    }

    /** Makes instants of timestamps that have no zone, by reading them in this one, such as {@code Europe/Berlin}. */
    public PostgresSource zone(String zone) {
        // PostgreSQL would read an offset with the opposite sign.
        if (!ZoneId.getAvailableZoneIds().contains(zone)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "there is no such time zone; give a name such as UTC or Europe/Berlin");
        }
        return new PostgresSource(name, login, table, includes, omitted, where, zone, keep);
    }

    public PostgresSource keep(Keep keep) {
        return new PostgresSource(name, login, table, includes, omitted, where, zone, keep);
    }

    /** Gives the password to use if the address has none. */
    public PostgresSource password(String password) {
        return new PostgresSource(name, login.orPassword(password), table, includes, omitted, where, zone, keep);
    }

    /** Reads the tables' definitions, and returns a field for each column whose type has one, included tables' too. */
    public List<Field> fields() {
        try (SourceSession session = login.connect()) {
            return session.call(connection ->
                    SourceFields.of(SourcePlanner.plan(connection, this).root(), zone != null));
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Keep keep() {
        return keep;
    }

    @Override
    public boolean hasRows() {
        return true;
    }

    @Override
    public String check(Owner owner) {
        try (SourceSession session = login.connect()) {
            return session.call(connection -> SourceChecks.beforeStart(connection, this, owner));
        }
    }

    @Override
    public Feed follow(List<Source> together, Map<String, String> tokens, Owner owner) {
        return new PostgresFeed(
                together.stream().map(PostgresSource.class::cast).toList(), tokens, owner);
    }

    @Override
    public RowReader read() {
        SourceSession session = login.connect();
        try {
            return new PostgresRows(session, session.call(connection -> SourcePlanner.plan(connection, this)));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public void remove(Owner owner) {
        try (SourceSession session = login.connect()) {
            session.run(connection -> {
                ReplicationSlot.of(connection, owner).drop(connection);
                new Publication(owner).drop(connection);
            });
        }
    }

    @Override
    public Optional<RowShape> shape() {
        try (SourceSession session = login.connect()) {
            return Optional.of(session.call(connection ->
                    SourceFields.shapeOf(SourcePlanner.plan(connection, this).root())));
        }
    }

    /** Leaves the address out. */
    @Override
    public String toString() {
        return "source " + name + " of table " + table;
    }

    MillraceException refuse(String fault) {
        return Code.INVALID_CONFIGURATION.failure("source " + name + ": " + fault);
    }
}
