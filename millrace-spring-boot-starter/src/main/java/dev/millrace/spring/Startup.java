package dev.millrace.spring;

import com.fasterxml.jackson.databind.Module;
import com.hazelcast.config.Config;
import dev.millrace.Millrace;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.erasure.Retention;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.Events;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.io.Resource;

/** Turns the properties and the beans that a builder needs into an instance. */
final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);

    private Startup() {}

    static Millrace start(MillraceProperties properties, ConfigurableListableBeanFactory beans) {
        TestDirectory test = beans.getBeanProvider(TestDirectory.class).getIfAvailable();
        if (test == null) {
            return builder(properties, Path.of(properties.data()), beans).start();
        }
        // So that the directory is deleted only after Millrace has closed.
        beans.registerDependentBean(TestDirectory.BEAN, MillraceAutoConfiguration.BEAN);
        Path data =
                properties.data().equals(MillraceProperties.DEFAULT_DATA) ? test.path() : Path.of(properties.data());
        Millrace.Builder builder = builder(properties, data, beans);
        try {
            return builder.start();
        } catch (MillraceException e) {
            if (e.code() != Code.DATA_IN_USE) {
                throw e;
            }
            LOG.warn("The data directory is in use, so this test's context gets an empty one: {}", test.path());
            return builder.data(test.path()).start();
        }
    }

    private static Millrace.Builder builder(
            MillraceProperties properties, Path data, ConfigurableListableBeanFactory beans) {
        Millrace.Builder builder = Millrace.builder()
                .name(properties.name())
                .site(properties.site())
                .memory(properties.memory())
                .queryTimeout(properties.queryTimeout())
                .purgeEvery(properties.erasure().purgeEvery())
                .data(data)
                .cluster(customized(
                        cluster(properties.cluster()), properties.hazelcast().config(), beans));
        MeterRegistry meters = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
        builder = meters == null ? builder : builder.meters(meters);
        builder = new StoreChoice(beans).applyTo(builder, properties);
        for (MillraceProperties.RetentionProperties rule : properties.retention()) {
            if (rule.streams() == null) {
                throw invalid("retention", "has a rule without streams; give the prefix of their ids");
            }
            builder = builder.retention(new Retention(rule.streams(), rule.maxAge(), rule.maxCount()));
        }
        for (var named : properties.collections().entrySet()) {
            builder = builder.collection(collection(named.getKey(), named.getValue()));
        }
        for (Events events : beans.getBeanProvider(Events.class).orderedStream().toList()) {
            builder = builder.events(events);
        }
        for (Module module : beans.getBeanProvider(Module.class).orderedStream().toList()) {
            builder = builder.jacksonModule(module);
        }
        for (MillraceCustomizer customizer :
                beans.getBeanProvider(MillraceCustomizer.class).orderedStream().toList()) {
            builder = customizer.customize(builder);
        }
        return builder;
    }

    static MillraceException invalid(String property, String fault) {
        return Code.INVALID_CONFIGURATION.failure("millrace." + property + " " + fault);
    }

    private static Cluster.Builder cluster(MillraceProperties.@Nullable ClusterProperties given) {
        if (given == null) {
            return Cluster.builder().alone();
        }
        Cluster.Builder cluster = Cluster.builder().port(given.port()).seeds(given.seeds());
        cluster = given.host() == null ? cluster : cluster.host(given.host());
        cluster = given.advertise() == null ? cluster : cluster.advertise(given.advertise());
        cluster = given.secret() == null ? cluster : cluster.secret(given.secret());
        cluster = given.kubernetes() == null
                ? cluster
                : cluster.kubernetes(given.kubernetes().service());
        return given.aws() ? cluster.aws() : cluster;
    }

    private static Cluster.Builder customized(Cluster.Builder cluster, @Nullable Resource file, BeanFactory beans) {
        Config loaded = file == null ? null : load(file);
        List<HazelcastCustomizer> customizers =
                beans.getBeanProvider(HazelcastCustomizer.class).orderedStream().toList();
        return cluster.customize(Config.class, defaults -> {
            Config config = Objects.requireNonNullElse(loaded, defaults);
            customizers.forEach(customizer -> customizer.customize(config));
            return config;
        });
    }

    private static Config load(Resource file) {
        try (InputStream in = file.getInputStream()) {
            return Config.loadFromStream(in);
        } catch (IOException | RuntimeException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "millrace.hazelcast.config is " + file.getDescription()
                            + ", which cannot be read; name a valid Hazelcast XML or YAML file",
                    e);
        }
    }

    private static CollectionDefinition<Json> collection(String name, MillraceProperties.CollectionProperties given) {
        if (!given.fields().keySet().containsAll(given.indexes())) {
            throw invalid(
                    "collections." + name + ".indexes", "names a field that is not under fields; declare it there");
        }
        CollectionDefinition<Json> definition = CollectionDefinition.of(name, Json.class);
        // In order of name, since the members must agree on it and property sources need not.
        for (var field : new TreeMap<>(given.fields()).entrySet()) {
            definition = definition.field(
                    new Field(field.getKey(), field.getValue(), given.indexes().contains(field.getKey())));
        }
        definition = given.ttl() == null ? definition : definition.ttl(given.ttl());
        if (!given.cache().matches("(?i)auto|all|none|\\d{1,9}")) {
            throw invalid(
                    "collections." + name + ".cache",
                    "is not auto, all, none or a number of entries; give one of them");
        }
        return given.cache().matches("\\d+")
                ? definition.cache(Integer.parseInt(given.cache()))
                : definition.cache(Cache.valueOf(given.cache().toUpperCase(Locale.ROOT)));
    }
}
