package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * How to connect to a source's database. Replication needs a connection of its own kind, which no pool hands out, so of an
 * application's pool only the address and the login are used.
 *
 * @param settings is asked for each connection, since a pool's password may change
 */
record SourceLogin(String source, Supplier<PGSimpleDataSource> settings) {
    /** Beyond the longest that the server may take for a statement. */
    private static final int REPLY_SECONDS = SourceSession.STATEMENT_SECONDS + 30;

    private static final int WRAPPERS = 8;

    static SourceLogin of(String source, String address) {
        Supplier<PGSimpleDataSource> settings = () -> new PostgresAddress("source " + source, address).source();
        return new SourceLogin(source, settings).checked();
    }

    static SourceLogin of(String source, DataSource pool) {
        return new SourceLogin(source, () -> settingsOf(source, pool));
    }

    SourceLogin orPassword(String password) {
        return new SourceLogin(source, () -> {
            PGSimpleDataSource given = settings.get();
            if (given.getPassword() == null) {
                given.setPassword(password);
            }
            return given;
        });
    }

    /** Returns what is the same for logins that can share a connection. */
    String identity() {
        PGSimpleDataSource given = settings.get();
        return SqlNames.digest(given.getUrl() + " " + given.getUser());
    }

    /** Returns the same login for a connection that serves several sources. */
    SourceLogin sharedBy(List<String> sources) {
        return new SourceLogin(String.join(", ", sources), settings);
    }

    SourceSession connect() {
        return open(settings.get());
    }

    SourceSession connectForReplication() {
        PGSimpleDataSource given = settings.get();
        given.setReplication("database");
        given.setAssumeMinServerVersion("13");
        given.setPreferQueryMode(PreferQueryMode.SIMPLE);
        return open(given);
    }

    private SourceLogin checked() {
        identity();
        return this;
    }

    private SourceSession open(PGSimpleDataSource given) {
        given.setApplicationName("millrace source");
        given.setConnectTimeout(Math.max(given.getConnectTimeout(), SqlDatabase.CONNECT_SECONDS));
        given.setLoginTimeout(2 * given.getConnectTimeout());
        given.setSocketTimeout(REPLY_SECONDS);
        given.setTcpKeepAlive(true);
        given.setLogServerErrorDetail(false);
        return new SourceSession(
                given, new SqlFailures((Service) null, "source " + source + ": PostgreSQL at " + hostsOf(given)));
    }

    private static String hostsOf(PGSimpleDataSource given) {
        int[] ports = given.getPortNumbers();
        return IntStream.range(0, given.getServerNames().length)
                .mapToObj(i -> given.getServerNames()[i] + (i < ports.length && ports[i] != 0 ? ":" + ports[i] : ""))
                .collect(Collectors.joining(","));
    }

    /** Pools share no interface for this, but they agree on the getters' names. */
    private static PGSimpleDataSource settingsOf(String source, DataSource pool) {
        Object inner = pool;
        for (int depth = 0; depth < WRAPPERS && inner != null; depth++) {
            if (get(inner, "getJdbcUrl", "getUrl") instanceof String url && url.startsWith("jdbc:postgresql:")) {
                return settingsOf(source, inner, url);
            }
            inner = get(inner, "getDataSource", "getTargetDataSource");
        }
        throw Code.INVALID_CONFIGURATION.failure(
                "source " + source
                        + ": the DataSource does not tell its address, which replication needs for a connection of its own; give the source a postgresql:// address");
    }

    private static PGSimpleDataSource settingsOf(String source, Object pool, String url) {
        var settings = new PGSimpleDataSource();
        if (get(pool, "getDataSourceProperties", "getConnectionProperties") instanceof Properties properties) {
            properties.forEach((name, value) -> Optional.ofNullable(PGProperty.forName(name.toString()))
                    .ifPresent(property -> settings.setProperty(property, value.toString())));
        }
        if (get(pool, "getUsername", "getUser") instanceof String user) {
            settings.setUser(user);
        }
        if (get(pool, "getPassword") instanceof String password) {
            settings.setPassword(password);
        }
        if (get(pool, "getSchema") instanceof String schema) {
            settings.setCurrentSchema(schema);
        }
        try {
            settings.setUrl(url);
        } catch (IllegalArgumentException quotesTheAddress) {
            throw Code.INVALID_CONFIGURATION.failure("source " + source
                    + ": the driver cannot read the DataSource's address; give the source a postgresql:// address");
        }
        return settings;
    }

    private static @Nullable Object get(Object bean, String... getters) {
        for (String getter : getters) {
            try {
                Object value = bean.getClass().getMethod(getter).invoke(bean);
                if (value != null) {
                    return value;
                }
            } catch (ReflectiveOperationException lacksIt) {
                // The next name may do.
            }
        }
        return null;
    }
}
