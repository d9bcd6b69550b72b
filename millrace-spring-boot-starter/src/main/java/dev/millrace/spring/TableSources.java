package dev.millrace.spring;

import dev.millrace.postgres.Postgres;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.spi.source.Source;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes sources of properties. It is loaded only where there is one, since PostgreSQL's module is optional. */
final class TableSources {
    private TableSources() {}

    static Source of(String name, MillraceProperties.SourceProperties given, @Nullable DataSource pool) {
        PostgresSource source = (pool == null ? Postgres.source(name, given.from()) : Postgres.source(name, pool))
                .include(given.include().toArray(String[]::new))
                .omit(given.omit().toArray(String[]::new))
                .keep(given.keep());
        source = given.table() == null ? source : source.table(given.table());
        source = given.where() == null ? source : source.where(given.where());
        return given.zone() == null ? source : source.zone(given.zone());
    }
}
