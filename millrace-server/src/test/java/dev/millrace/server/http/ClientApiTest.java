package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;
import dev.millrace.client.MillraceClient;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.AfterAll;

/** The server knows nothing of the application's aliases, upcasters and modules. */
class ClientApiTest extends ApiContract {
    private HttpApi server;

    @Override
    Millrace.Builder engine(Millrace.Builder builder) {
        return builder;
    }

    @Override
    MillraceApi open(Millrace started) {
        server = HttpApi.start(
                started, new HttpListener(Served.LOCAL), new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
        return MillraceClient.builder()
                .url(server.url())
                .events(EVENTS)
                .jacksonModule(MODULE)
                .timeout(PATIENCE)
                .connect();
    }

    @AfterAll
    void stopServer() {
        server.close();
    }
}
