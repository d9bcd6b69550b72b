package dev.millrace.server.config;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.spi.source.Source;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** All that {@code millrace.yaml} says, checked. It is immutable, and reading it contacts nothing. */
public final class Configuration {
    private static final String DATA = "millrace-data";

    private final HttpSettings http;
    private final Path data;
    private final Millrace.Builder builder;

    private Configuration(HttpSettings http, Path data, Millrace.Builder builder) {
        this.http = http;
        this.data = data;
        this.builder = builder;
    }

    /** Returns what holds without a file: everything embedded, in {@code ./millrace-data}. */
    public static Configuration defaults() {
        return new Configuration(HttpSettings.DEFAULT, Path.of(DATA), Millrace.builder());
    }

    /**
     * Reads a file.
     *
     * @param environment the variables that its values may refer to
     * @throws MillraceException {@code invalid_configuration}, naming the file, the line and the cure
     */
    public static Configuration load(Path file, Map<String, String> environment) {
        Section root = YamlFile.read(file, environment);
        return new Configuration(
                root.find("http").map(HttpSettings::read).orElse(HttpSettings.DEFAULT),
                root.find("data")
                        .map(Setting::path)
                        .orElseGet(() -> root.owner().resolve(DATA)),
                deployment(root, environment));
    }

    public HttpSettings http() {
        return http;
    }

    /** Returns the directory of the embedded parts. */
    public Path data() {
        return data;
    }

    /** Returns a builder of the deployment, which can also fold the views that only the catalog holds. */
    public Millrace.Builder builder() {
        return builder.data(data).viewCompiler(new ViewDefinitions());
    }

    public Configuration withPort(int port) {
        return new Configuration(http.withPort(port), data, builder);
    }

    public Configuration withSource(Source source) {
        return new Configuration(http, data, builder.source(source));
    }

    public Configuration withData(Path data) {
        return new Configuration(http, data, builder);
    }

    private static Millrace.Builder deployment(Section root, Map<String, String> environment) {
        // A store's address that was lost from its line must not quietly become a new, empty, embedded store.
        Stream.of("log", "documents", "search")
                .map(root.members()::get)
                .filter(store -> store != null && store.isNull())
                .forEach(Setting::filledText);
        Millrace.Builder builder = Millrace.builder();
        builder = root.with("name", builder, (before, name) -> name.apply(before::name));
        builder = root.with("site", builder, (before, site) -> site.apply(before::site));
        builder = root.with("memory", builder, (before, memory) -> memory.apply(before::memory));
        builder = root.with("log", builder, Stores::log);
        builder = root.with("documents", builder, (before, documents) -> documents.apply(before::documents));
        builder = root.with("search", builder, Stores::search);
        builder = root.with("cluster", builder, (before, cluster) -> before.cluster(ClusterSection.read(cluster)));
        builder = root.with("queryTimeout", builder, (before, limit) -> {
            Duration duration = limit.duration();
            return limit.blame(() -> before.queryTimeout(duration));
        });
        builder = RemovalSettings.apply(root, builder);
        for (Source source :
                root.named("sources", (name, definition) -> SourceSettings.read(name, definition, environment))) {
            builder = builder.source(source);
        }
        for (View<Json> view : ViewDefinitions.readAll(root)) {
            builder = builder.view(view);
        }
        for (CollectionDefinition<Json> collection : root.named("collections", CollectionSettings::read)) {
            builder = builder.collection(collection);
        }
        return builder;
    }
}
