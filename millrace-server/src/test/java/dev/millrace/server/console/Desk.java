package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Query;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.view.After;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.eclipse.jetty.util.IO;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A server with tokens, and a browser that reaches it through a proxy which can fail. */
final class Desk implements AutoCloseable {
    final Browser browser;
    final MillraceServer server;
    final Millrace millrace;
    final FaultProxy network;
    final Path directory;

    /** @param settings more lines of millrace.yaml */
    Desk(Browser browser, String settings) {
        this.browser = browser;
        try {
            directory = Files.createTempDirectory("millrace-console");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server = serve(directory, settings);
        millrace = server.millrace();
        network = FaultProxy.before(server.url());
    }

    static MillraceServer serve(Path directory, String settings) {
        try {
            Path file = Files.writeString(
                    directory.resolve("millrace.yaml"),
                    "http: {port: 0, tokens: {read: read, write: write, admin: admin}}\n" + settings);
            return MillraceServer.start(Configuration.load(file, Map.of()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String url() {
        return network.reroute(server.url());
    }

    /** Loads the console anew with a token, which is its role's name. */
    void signIn(String token, String page) {
        browser.open(url() + "/health/live");
        browser.evaluate("sessionStorage.setItem('millrace.token', '" + token + "')");
        open(page);
        browser.holds("document.querySelector('#role').textContent.includes('" + token + "')");
    }

    void open(String page) {
        browser.open(url() + "/#" + page);
    }

    /** Applies a view of the streams whose ids begin with its name, given the rest of its definition in YAML. */
    ViewControl apply(String view, int version, String rest) {
        Object definition = new Load(LoadSettings.builder().build())
                .loadFromString("version: " + version + "\nstreams: " + view + "\n" + rest);
        millrace.apply(new ViewDefinitions().compile(view, Json.of(definition)));
        return millrace.control(view);
    }

    void append(String stream, String type, String data, String... tags) {
        millrace.log()
                .append(
                        stream,
                        Expected.any(),
                        NewEvent.of(type, Json.parse(data)).withTags(tags));
    }

    /** Appends events that are made of their numbers. */
    void appendAll(int events, IntFunction<String> stream, IntFunction<String> data) {
        millrace.log()
                .appendAll(IntStream.range(0, events)
                        .mapToObj(i -> Append.of(
                                stream.apply(i), Expected.any(), NewEvent.of("Noted", Json.parse(data.apply(i)))))
                        .toList());
    }

    /** Waits until a view's copies have all events, since a page may ask only once. */
    void awaitCurrent(String view) {
        ViewReader<Json> reader = millrace.view(view).after(After.HEAD.waitingUpTo(Duration.ofMinutes(1)));
        reader.query(Query.all());
        if (millrace.control(view).status().searchable()) {
            reader.search("");
        }
    }

    /** Leaves the console, and takes away what a test has set up. */
    void tidy() {
        network.set(FaultProxy.Mode.PASS);
        List<String> complaints = browser.complaints();
        browser.open("about:blank");
        browser.resize(1280);
        millrace.views().forEach(view -> millrace.control(view.name()).drop());
        assertThat(complaints).isEmpty();
    }

    @Override
    public void close() {
        network.close();
        server.close();
        IO.delete(directory);
    }

    /** Gives a test's constructor the one browser, or the one desk on embedded stores, and tidies that after each test. */
    static final class Shared implements ParameterResolver, AfterEachCallback {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return Set.of(Desk.class, Browser.class)
                    .contains(parameter.getParameter().getType());
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            Browser browser = store(context).computeIfAbsent(Browser.class, type -> Browser.start(), Browser.class);
            return parameter.getParameter().getType() == Browser.class
                    ? browser
                    : store(context)
                            .computeIfAbsent(
                                    Desk.class,
                                    type -> {
                                        var desk = new Desk(
                                                browser, "collections: {requests: {fields: {tenant: keyword}}}");
                                        desk.tidy();
                                        return desk;
                                    },
                                    Desk.class);
        }

        @Override
        public void afterEach(ExtensionContext context) {
            Optional.ofNullable(store(context).get(Desk.class, Desk.class)).ifPresent(Desk::tidy);
        }

        private static ExtensionContext.Store store(ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        }
    }
}
