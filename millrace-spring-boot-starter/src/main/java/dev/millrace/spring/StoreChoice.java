package dev.millrace.spring;

import com.mongodb.client.MongoClient;
import dev.millrace.Millrace;
import dev.millrace.elasticsearch.Elasticsearch;
import dev.millrace.mongodb.MongoDb;
import dev.millrace.postgres.Postgres;
import dev.millrace.spi.source.Source;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Chooses the three stores, and the databases of sources. The back ends are optional, so none of their types is in a signature here. */
record StoreChoice(ConfigurableListableBeanFactory beans) {
    private static final Pattern DATA_SOURCE = Pattern.compile("datasource(?::(.+))?");
    private static final Pattern MONGO_CLIENT = Pattern.compile("mongo-client(?::(.+))?");

    Millrace.Builder applyTo(Millrace.Builder builder, MillraceProperties properties) {
        return search(documents(log(builder, properties.log()), properties.documents()), properties.search());
    }

    Source source(String name, MillraceProperties.SourceProperties given) {
        String property = "sources." + name + ".from";
        need(property, "postgres", "Postgres");
        Matcher pool = DATA_SOURCE.matcher(given.from());
        return TableSources.of(name, given, pool.matches() ? bean(property, DataSource.class, pool.group(1)) : null);
    }

    private Millrace.Builder log(Millrace.Builder builder, String address) {
        Matcher pool = DATA_SOURCE.matcher(address);
        if (!pool.matches()) {
            return builder.log(address);
        }
        need("log", "postgres", "Postgres");
        return builder.log(Postgres.log(bean("log", DataSource.class, pool.group(1))));
    }

    private Millrace.Builder documents(Millrace.Builder builder, @Nullable String address) {
        if (address == null) {
            return builder;
        }
        Matcher pool = DATA_SOURCE.matcher(address);
        if (pool.matches()) {
            need("documents", "postgres", "Postgres");
            return builder.documents(Postgres.documents(bean("documents", DataSource.class, pool.group(1))));
        }
        Matcher client = MONGO_CLIENT.matcher(address);
        if (!client.matches()) {
            return builder.documents(address);
        }
        if (client.group(1) == null) {
            throw Startup.invalid("documents", "names no database; write mongo-client:DATABASE");
        }
        need("documents", "mongodb", "MongoDb");
        return builder.documents(MongoDb.documents(bean("documents", MongoClient.class, null), client.group(1)));
    }

    private static Millrace.Builder search(Millrace.Builder builder, MillraceProperties.SearchProperties search) {
        if (search.apiKey() == null && search.ca() == null) {
            return builder.search(search.url());
        }
        need("search", "elasticsearch", "Elasticsearch");
        Elasticsearch server = Elasticsearch.at(search.url());
        server = search.apiKey() == null ? server : server.apiKey(search.apiKey());
        return builder.search(search.ca() == null ? server : server.ca(Path.of(search.ca())));
    }

    private <T> T bean(String property, Class<T> type, @Nullable String name) {
        try {
            String found = name == null ? beans.resolveNamedBean(type).getBeanName() : name;
            // So that the context closes it only after Millrace.
            beans.registerDependentBean(found, MillraceAutoConfiguration.BEAN);
            return beans.getBean(found, type);
        } catch (NoSuchBeanDefinitionException e) {
            throw Startup.invalid(
                    property,
                    "asks for the application's " + type.getSimpleName() + "; declare one (" + e.getMessage() + ")");
        }
    }

    private static void need(String property, String backEnd, String type) {
        if (!ClassUtils.isPresent("dev.millrace." + backEnd + "." + type, StoreChoice.class.getClassLoader())) {
            throw Startup.invalid(property, "needs dev.millrace:millrace-" + backEnd + "; add it to the class path");
        }
    }
}
