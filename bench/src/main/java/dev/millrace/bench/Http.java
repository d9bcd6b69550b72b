package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** A plain client of one HTTP server. Any answer but a success is an error. */
record Http(String url) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    String send(String method, String path, String body) {
        return sendAsync(method, path, body.getBytes(UTF_8)).join();
    }

    /** Returns the status of a GET, or 0 if the server does not answer. */
    int status(String path) {
        return CLIENT.sendAsync(
                        HttpRequest.newBuilder(URI.create(url + path)).build(), HttpResponse.BodyHandlers.discarding())
                .handle((response, failure) -> failure == null ? response.statusCode() : 0)
                .join();
    }

    CompletableFuture<String> sendAsync(String method, String path, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(response -> {
            Run.check(response.statusCode() / 100, 2, "the class of the status of " + path);
            return response.body();
        });
    }
}
