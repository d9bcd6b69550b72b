package dev.millrace.server.http;

import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.config.HttpSettings;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.IO;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One embedded Millrace with an API for all these tests, which may put further APIs in front of it. */
final class Served implements AutoCloseable {
    static final HttpSettings LOCAL = HttpSettings.DEFAULT.withPort(0);
    static final HttpLimits USUAL = HttpLimits.ofHeap(512L << 20);

    private static final String CONFIGURATION = """
            views:
              notes:
                streams: note-
                fold: if $event.type == "Broken" then error("cannot fold this") else $event.data end
                fields: {author: keyword, text: text, stars: number, at: date}
                indexes: [author]
                search: true
              keyed:
                types: [Keyed]
                key: .data.key
                fold: latest
            collections:
              requests: {ttl: 24h, fields: {tenant: keyword}}
              recent: {cache: 10}
            """;

    private final Path directory;
    private final Millrace millrace;
    private final HttpApi api;
    private final Client client;

    Served() {
        try {
            directory = Files.createTempDirectory("millrace-http");
            Path file = Files.writeString(directory.resolve("millrace.yaml"), CONFIGURATION);
            var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            millrace =
                    Configuration.load(file, Map.of()).builder().meters(meters).start();
            api = new HttpApi(millrace, new HttpListener(LOCAL), meters, USUAL);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        client = new Client(api.url());
        await().atMost(Client.PATIENCE).until(() -> millrace.health().ready());
    }

    Millrace millrace() {
        return millrace;
    }

    List<Route> routes() {
        return api.routes();
    }

    Client client() {
        return client;
    }

    HttpApi another(HttpSettings settings, HttpLimits capacity) {
        return new HttpApi(
                millrace, new HttpListener(settings), new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), capacity);
    }

    @Override
    public void close() {
        api.close();
        millrace.close();
        IO.delete(directory);
    }

    /** Gives a test's constructor the one instance, which JUnit closes after the last test. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Served.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Served.class, type -> new Served(), Served.class);
        }
    }
}
