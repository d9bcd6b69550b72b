package dev.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** Calls the API, and holds every reply to the API's description. */
final class Client {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final HttpClient http;
    private final String url;
    private final Map<String, String> headers;

    Client(String url) {
        this(url, HttpClient.newBuilder());
    }

    Client(String url, HttpClient.Builder builder) {
        this(builder.version(HttpClient.Version.HTTP_1_1).build(), url, Map.of());
    }

    private Client(HttpClient http, String url, Map<String, String> headers) {
        this.http = http;
        this.url = url;
        this.headers = headers;
    }

    static String encode(String id) {
        return URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    /** Returns a stream id that no other test uses. */
    static String fresh(String prefix) {
        return prefix + UUID.randomUUID();
    }

    Client with(String header, String value) {
        var all = new HashMap<>(headers);
        all.put(header, value);
        return new Client(http, url, all);
    }

    Response get(String target) {
        return send("GET", target, null);
    }

    Response post(String target) {
        return send("POST", target, null);
    }

    Response post(String target, String body) {
        return send("POST", target, body);
    }

    Response put(String target, String body) {
        return send("PUT", target, body);
    }

    Response delete(String target) {
        return send("DELETE", target, null);
    }

    /** Appends one event, and returns its position. */
    String append(String stream, String type, String data) {
        return post(
                        "/streams/" + encode(stream),
                        "{\"events\": [{\"type\": \"" + type + "\", \"data\": " + data + "}]}")
                .ok()
                .text("/position");
    }

    Response send(String method, String target, String body) {
        var request = HttpRequest.newBuilder(URI.create(url + target))
                .timeout(PATIENCE)
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        var reply = http.sendAsync(request.build(), BodyHandlers.ofString()).join();
        var response = new Response(reply.statusCode(), reply.headers(), reply.body());
        Description.check(method, reply.uri().getRawPath(), body, response);
        return response;
    }

    /** Opens a connection for what no HTTP library would send, and writes the first text to it. */
    Wire wire(String text) {
        var wire = new Wire(URI.create(url).getPort());
        wire.write(text);
        return wire;
    }

    /** Sends a request line and headers as they are. */
    Response raw(String... lines) {
        try (Wire wire = wire(String.join("\r\n", lines) + "\r\n\r\n")) {
            return wire.response();
        }
    }

    /** Returns a meter's value, given its name with its labels. */
    double meter(String name) {
        return get("/metrics")
                .ok()
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }
}
