package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** A plain HTTP client of one server. A request that gets no answer gives status 0. */
public record Http(String url, Duration timeout) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A server's answer. */
    public record Reply(int status, String text) {
        public JsonNode json() {
            try {
                return JsonCodec.readTree(text);
            } catch (IOException e) {
                throw new AssertionError("not JSON: " + text, e);
            }
        }

        public boolean isOk() {
            return status / 100 == 2;
        }

        /** Asserts success, and returns the body. */
        public JsonNode ok() {
            assertThat(isOk()).as("%d %s", status, text).isTrue();
            return json();
        }

        public String code() {
            return json().path("code").asText();
        }
    }

    public Http(String url) {
        this(url, Duration.ofMinutes(3));
    }

    /** Percent-encodes a path segment or a parameter's value. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public Reply get(String path) {
        return send("GET", path, null);
    }

    public Reply post(String path) {
        return send("POST", path, null);
    }

    /** Posts JSON text, or anything else converted to JSON. */
    public Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    public Reply send(String method, String path, Object body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(timeout);
        if (body == null) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            String text = body instanceof String given ? given : Json.of(body).toString();
            request.header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofString(text));
        }
        try {
            HttpResponse<String> response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            return new Reply(0, e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Follows the cursors of a query or search whose path has parameters, and returns each document by key. */
    public Map<String, JsonNode> all(String path) {
        Map<String, JsonNode> documents = new LinkedHashMap<>();
        String cursor = "";
        do {
            JsonNode page = get(path + "&limit=4096" + cursor).ok();
            for (JsonNode item : page.has("hits") ? page.get("hits") : page.get("documents")) {
                assertThat(documents.put(item.get("key").asText(), item.get("document")))
                        .isNull();
            }
            cursor = page.get("cursor").isNull()
                    ? null
                    : "&cursor=" + encode(page.get("cursor").asText());
        } while (cursor != null);
        return documents;
    }
}
