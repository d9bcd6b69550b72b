package dev.millrace.spring;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.client.MillraceClient;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.failure.Code;
import dev.millrace.log.Events;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Turns the properties and beans into a client. It names no class of the engine, which may be left out. */
final class ClientStartup {
    private static final String ENGINE = "dev.millrace.Millrace";

    /** The beans that only an engine can run. */
    private static final List<String> ENGINE_BEANS = List.of(
            ConsumerDefinition.class.getName(), "dev.millrace.spi.source.Source", "dev.millrace.spring.GroupListener");

    private ClientStartup() {}

    /** Holds if the application is a client. A blank URL counts, so that an empty variable does not start an empty deployment. */
    static class IsClient implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !ClassUtils.isPresent(ENGINE, context.getClassLoader())
                    || Binder.get(context.getEnvironment())
                            .bind("millrace.client", Bindable.mapOf(String.class, Object.class))
                            .isBound();
        }
    }

    /** Holds if the application runs the engine. */
    static final class IsEmbedded extends IsClient {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !super.matches(context, metadata);
        }
    }

    static MillraceClient connect(MillraceProperties properties, ListableBeanFactory beans) {
        MillraceProperties.ClientProperties given = properties.client();
        if (given == null || given.url().isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "millrace.client.url is missing or blank; give the server's address, or to run the engine, leave millrace.client out and have dev.millrace:millrace-embedded on the class path");
        }
        checkNothingNeedsAnEngine(properties, beans);
        MillraceClient.Builder builder = MillraceClient.builder()
                .url(given.url().toArray(String[]::new))
                .token(given.token())
                .timeout(given.timeout())
                .retryFor(given.retryFor())
                .failoverAfter(given.failoverAfter());
        builder = given.ca() == null ? builder : builder.ca(Path.of(given.ca()));
        for (Events events : beans.getBeanProvider(Events.class).orderedStream().toList()) {
            builder = builder.events(events);
        }
        for (Module module : beans.getBeanProvider(Module.class).orderedStream().toList()) {
            builder = builder.jacksonModule(module);
        }
        return builder.connect();
    }

    private static void checkNothingNeedsAnEngine(MillraceProperties properties, ListableBeanFactory beans) {
        List<String> unused = new ArrayList<>();
        Map.of(
                        "log",
                        !properties.log().equals("embedded"),
                        "documents",
                        properties.documents() != null,
                        "search",
                        !properties.search().url().equals("embedded"),
                        "cluster",
                        properties.cluster() != null,
                        "sources",
                        !properties.sources().isEmpty(),
                        "collections",
                        !properties.collections().isEmpty(),
                        "retention",
                        !properties.retention().isEmpty())
                .forEach((name, isSet) -> {
                    if (isSet) {
                        unused.add("millrace." + name);
                    }
                });
        ClassLoader loader = ClientStartup.class.getClassLoader();
        ENGINE_BEANS.stream()
                .filter(type -> ClassUtils.isPresent(type, loader))
                .flatMap(type ->
                        Stream.of(beans.getBeanNamesForType(ClassUtils.resolveClassName(type, loader), true, false)))
                .forEach(name -> unused.add("the bean " + name));
        if (!unused.isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "millrace.client.url makes this application a client, which would ignore "
                            + String.join(", ", new TreeSet<>(unused))
                            + "; move that to the server, or leave the URL out");
        }
    }
}
