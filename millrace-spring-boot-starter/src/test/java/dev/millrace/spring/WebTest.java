package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Expected;
import dev.millrace.spring.Contexts.Noted;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Runs a real server of each kind. */
class WebTest {
    private final HttpClient http = HttpClient.newHttpClient();

    @TempDir
    Path data;

    private String url;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import({Notes.class, OwnHandler.class})
    static class Application {
        @Bean
        View<Noted> notesView() {
            return View.of("notes", Noted.class).latest();
        }

        @Bean
        ConsumerDefinition mailer() {
            return ConsumerDefinition.of("mailer").on(Noted.class, noted -> {});
        }
    }

    @RestController
    record Notes(Millrace millrace) {
        @PostMapping("/notes")
        void note() {
            millrace.log().append("note", Expected.none(), new Noted("a"));
        }

        @PostMapping("/later")
        CompletableFuture<?> later() {
            return millrace.log().appendAsync("note", Expected.none(), new Noted("a"));
        }

        @PostMapping("/fail/{code}")
        CompletableFuture<?> fail(@PathVariable Code code, @RequestParam(defaultValue = "as asked") String message) {
            return CompletableFuture.failedFuture(code.failure(message));
        }
    }

    @RestControllerAdvice
    static class OwnHandler {
        @ExceptionHandler
        ResponseEntity<String> handle(MillraceException failure) {
            if (!failure.getMessage().contains("own")) {
                throw failure;
            }
            return ResponseEntity.status(422).body("own");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void conflictsAre409AndAnExposedEndpointOnlyReads(String kind) throws Exception {
        try (var context = start(kind)) {
            assertThat(post("/notes", "").statusCode()).isEqualTo(200);
            assertThat(post("/notes", "").statusCode()).isEqualTo(409);
            assertThat(post("/later", "").statusCode()).isEqualTo(409);
            for (Code code : List.of(Code.EVENT_ID_REUSED, Code.PRECONDITION_FAILED, Code.CONDITION_FAILED)) {
                assertThat(post("/fail/" + code, "").statusCode()).as(code.id()).isEqualTo(409);
            }
            assertThat(post("/fail/" + Code.STORAGE_FULL, "").statusCode()).isEqualTo(500);
            assertThat(post("/fail/EVENT_ID_REUSED?message=own", "").statusCode())
                    .isEqualTo(422);

            assertThat(send("GET", "/actuator/millrace", "").body())
                    .contains("\"notes\"", "\"mailer\"", "\"heldStreams\":0");
            assertThat(send("GET", "/actuator/millrace/views/notes", "").body())
                    .contains("\"problems\":[]", "\"generation\":1");
            assertThat(send("GET", "/actuator/millrace/consumers/other", "").statusCode())
                    .isEqualTo(404);
            assertThat(post("/actuator/millrace/consumers/mailer", "{\"action\": \"pause\"}")
                            .statusCode())
                    .isEqualTo(405);
            assertThat(send("DELETE", "/actuator/millrace/views/notes", "").statusCode())
                    .isEqualTo(405);
            assertThat(context.getBean(Millrace.class)
                            .consumer("mailer")
                            .status()
                            .paused())
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void theControlsWorkOnceTheyAreAllowed(String kind) throws Exception {
        try (var context = start(kind, "management.endpoint.millrace.access=unrestricted")) {
            Millrace millrace = context.getBean(Millrace.class);
            String mailer = "/actuator/millrace/consumers/mailer";
            post("/notes", "");
            millrace.consumer("mailer").awaitCaughtUp(Contexts.PATIENCE);

            HttpRequest form = HttpRequest.newBuilder(URI.create(url + mailer + "?action=pause"))
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.noBody())
                    .build();
            assertThat(http.send(form, HttpResponse.BodyHandlers.discarding()).statusCode())
                    .isEqualTo(415);
            assertThat(millrace.consumer("mailer").status().paused()).isFalse();

            assertThat(post(mailer, "{\"action\": \"pause\"}").body()).contains("\"paused\":true");
            assertThat(post(mailer, "{\"action\": \"reset\", \"to\": \"start\"}")
                            .body())
                    .contains("\"lag\":1");
            assertThat(post(mailer, "{\"action\": \"throttle\", \"rate\": 5}").body())
                    .contains("\"throttle\":5.0");
            assertThat(post(mailer, "{\"action\": \"reset\"}").statusCode()).isEqualTo(400);
            assertThat(post(mailer, "{\"action\": \"skip\", \"stream\": \"note\"}")
                            .statusCode())
                    .isEqualTo(409);
            post("/actuator/millrace/views/notes", "{\"action\": \"pause\", \"part\": \"grid\"}");
            assertThat(millrace.control("notes").status().paused()).containsExactly(Part.GRID);
            send("DELETE", mailer, "");
            assertThat(millrace.consumers()).isEmpty();
        }
    }

    private ConfigurableApplicationContext start(String kind, String... properties) {
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .properties(
                        "spring.main.web-application-type=" + kind,
                        "spring.main.banner-mode=off",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "millrace.data=" + data,
                        "management.endpoints.web.exposure.include=millrace")
                .properties(properties)
                .run();
        url = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
        return context;
    }

    private HttpResponse<String> post(String path, String body) throws Exception {
        return send("POST", path, body);
    }

    private HttpResponse<String> send(String method, String path, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
