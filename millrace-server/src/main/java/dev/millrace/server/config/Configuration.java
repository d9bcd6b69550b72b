package dev.millrace.server.config;

import java.nio.file.Path;
import java.util.Map;

/** All that {@code millrace.yaml} says, checked. It is immutable, and reading it contacts nothing. */
public final class Configuration {
    private static final String DATA = "millrace-data";

    private final HttpSettings http;
    private final Path data;

    private Configuration(HttpSettings http, Path data) {
        this.http = http;
        this.data = data;
    }

    /** Returns what holds without a file: everything embedded, in {@code ./millrace-data}. */
    public static Configuration defaults() {
        return new Configuration(HttpSettings.DEFAULT, Path.of(DATA));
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
                        .orElseGet(() -> root.owner().resolve(DATA)));
    }

    public HttpSettings http() {
        return http;
    }

    /** Returns the directory of the embedded parts. */
    public Path data() {
        return data;
    }

    public Configuration withPort(int port) {
        return new Configuration(http.withPort(port), data);
    }

    public Configuration withData(Path data) {
        return new Configuration(http, data);
    }
}
