package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;
import dev.millrace.client.MillraceClient;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.log.Events;
import dev.millrace.log.Filter;
import dev.millrace.testsupport.Ports;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The client itself is tested against a real server, in that module. Here a stand-in shows what the starter has told it. */
class ClientTest {
    private static final Pattern ENGINE =
            Pattern.compile("millrace-(?!api|client|spring)[a-z]+/|hazelcast|lucene|rocksdb|test-support");

    @TempDir
    Path data;

    /** Takes properties, and prints the last event of a stream, or why it did not start. */
    static final class Application {
        record Noted(String text) {}

        public static void main(String[] properties) {
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(MillraceAutoConfiguration.class))
                    .withPropertyValues(properties)
                    .withBean(Events.class, () -> Events.of().alias("Jotted", Noted.class))
                    .run(context -> System.out.println(context.getBean(MillraceApi.class)
                                    .log()
                                    .last("a")
                                    .orElseThrow()
                                    .type()
                            + " "
                            + context.getBean(HealthIndicator.class).health().getStatus()));
        }
    }

    @Test
    void anApplicationWithoutTheEngineGetsAClientWithItsTokenAndEvents() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(
                        "Bearer secret".equals(exchange.getRequestHeaders().getFirst("Authorization")) ? 200 : 401, 0);
                exchange.getResponseBody().write("""
                        {"stream":"a","version":0,"position":"0000000000000001","id":"1","type":"Jotted","recordedAt":"2024-01-31T12:00:00Z"}""".getBytes(UTF_8));
            }
        });
        server.start();
        try {
            String urls = "127.0.0.1:" + Ports.free() + ",127.0.0.1:"
                    + server.getAddress().getPort();
            assertThat(ChildApplication.run(
                            Application.class,
                            ENGINE.asPredicate(),
                            List.of("millrace.client.url=" + urls, "millrace.client.token=secret")))
                    .contains("Noted UP");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void withAUrlNoEngineStarts() {
        Contexts.in(data, "millrace.client.url[0]=127.0.0.1:" + Ports.free()).run(context -> {
            assertThat(context).hasSingleBean(MillraceClient.class).doesNotHaveBean(Millrace.class);
            assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                    .hasToString("OUT_OF_SERVICE");
            assertThat(data).isEmptyDirectory();
        });
    }

    @Test
    void whatOnlyAnEngineCouldRunStopsTheStart() {
        Contexts.in(data, "millrace.client.url=127.0.0.1:" + Ports.free(), "millrace.log=datasource")
                .withBean(
                        "mailer",
                        ConsumerDefinition.class,
                        () -> ConsumerDefinition.of("mailer", Filter.ALL, event -> {}))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("millrace.log, the bean mailer"));
    }

    @Test
    void aBlankUrlDoesNotStartAnEmptyDeployment() {
        Contexts.in(data, "millrace.client.url=")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("millrace.client.url is missing or blank"));
    }
}
