package dev.millrace.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.log.Position;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

class OrdersApplicationTest {
    private RestClient client;

    @Test
    void aClientReadsAndFindsWhatItWrote(@TempDir Path data) {
        try (var context = SpringApplication.run(
                OrdersApplication.class, "--server.port=0", "--millrace.data=" + data, "--logging.level.root=warn")) {
            client = RestClient.create(
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> get("/actuator/health/readiness").contains("UP"));

            put("/orders/1", "{\"customer\":\"ada\",\"note\":\"blue kettle\"}");
            put("/orders/2", "{\"customer\":\"bob\",\"note\":\"red kettle\"}");
            put("/orders/1/payments/a", "{\"amount\":0.10}");
            put("/orders/1/payments/a", "{\"amount\":0.10}");
            Position written = put("/orders/1/payments/b", "{\"amount\":0.20}");

            assertThat(get("/orders/1?after=" + written))
                    .isEqualTo("{\"customer\":\"ada\",\"note\":\"blue kettle\",\"paid\":0.30}");
            assertThat(get("/orders?q=kettle&customer=ada&after=" + written))
                    .contains("\"total\":1", "order-1", "0.30");
            assertThat(get("/orders/1/events")).contains("\"type\":\"Paid\"", "\"data\":{\"amount\":0.20}");
            assertThat(get("/actuator/metrics")).contains("millrace.");
            assertThatThrownBy(() -> put("/orders/3/payments/a", "{\"amount\":1}"))
                    .hasMessageStartingWith("409");
            assertThatThrownBy(() -> put("/orders/1/payments/c", "{}")).hasMessageStartingWith("400");
            assertThatThrownBy(() -> get("/orders/3")).hasMessageStartingWith("404");
        }
    }

    private String get(String path) {
        return client.get().uri(path).retrieve().body(String.class);
    }

    private Position put(String path, String body) {
        return client.put()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .retrieve()
                .body(OrdersController.Written.class)
                .position();
    }
}
