package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.json.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Sends requests to the server, each with a time-out, and translates its failures. Redirects are not followed. */
final class SearchServer implements AutoCloseable {
    private final WebAddress url;
    private final @Nullable String authorization;
    private final Duration timeout;
    private final HttpClient client;
    private volatile boolean closed;

    SearchServer(WebAddress url, @Nullable String authorization, SSLContext trust, Duration timeout) {
        this.url = url;
        this.authorization = authorization;
        this.timeout = timeout;
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                // Nothing that handles a reply blocks, and handing it to a pool would cost each request a change of
                // threads.
                .executor(Runnable::run)
                .connectTimeout(timeout)
                .sslContext(trust)
                .build();
    }

    /** Sends a request that is safe to repeat. It is repeated once if the connection breaks, as an idle one may. */
    ServerReply call(String method, String path, @Nullable Object body) {
        byte[] bytes = body == null ? new byte[0] : Json.of(body).bytes();
        for (boolean first = true; ; first = false) {
            try {
                return send(method, path, "application/json", bytes);
            } catch (IOException e) {
                if (!first || !isTransient(e)) {
                    throw unreachable(e);
                }
            }
        }
    }

    /** Returns the body of a reply that tells of success. */
    JsonNode expect(ServerReply reply) {
        JsonNode json = reply.isSuccess() ? reply.json() : null;
        if (json == null || !json.isObject()) {
            throw refusal(reply);
        }
        return json;
    }

    /** Fails unless the reply tells of success, or has the one other status that the caller expects. */
    void expectSuccessOr(int status, ServerReply reply) {
        if (!reply.isSuccess() && reply.status() != status) {
            throw refusal(reply);
        }
    }

    ServerReply send(String method, String path, String contentType, byte[] body) throws IOException {
        checkOpen();
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path))
                .timeout(timeout)
                .header("Content-Type", contentType)
                .method(method, body.length == 0 ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body));
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        try {
            HttpResponse<byte[]> response = client.send(request.build(), head -> timedBody());
            return new ServerReply(response.statusCode(), response.body());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** A request's own time-out ends when the headers have come. */
    private BodySubscriber<byte[]> timedBody() {
        BodySubscriber<byte[]> body = BodySubscribers.ofByteArray();
        var unused = body.getBody().toCompletableFuture().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return body;
    }

    /** Returns whether another try is worth its time. */
    static boolean isTransient(IOException failure) {
        return !isTimeout(failure) && !isCausedBy(failure, CertificateException.class);
    }

    MillraceException unreachable(IOException failure) {
        if (isCausedBy(failure, CertificateException.class)) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject() + " has a certificate that is not trusted, not in date or not for that host; name its"
                            + " authority's PEM file as ca, and use a host that the certificate names",
                    failure);
        }
        String fault = isTimeout(failure)
                ? "did not answer within " + timeout.toMillis() + " ms"
                : failure instanceof ConnectException ? "cannot be reached" : "broke off the connection";
        return new MillraceException(
                Code.UNAVAILABLE,
                Service.SEARCH,
                subject() + " " + fault + "; check the address, and that the server is up",
                failure);
    }

    MillraceException refusal(ServerReply reply) {
        if (reply.status() == 401) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject() + " refused the credentials; give a valid user and password, or apiKey");
        }
        return reply.status() == 403
                ? unavailable("forbade a request (" + reply.describe()
                        + "); check the user's privileges and the index's blocks")
                : unavailable(
                        "answered with " + reply.describe() + "; check the address, and the server's health and log");
    }

    MillraceException unavailable(String fault) {
        return new MillraceException(Code.UNAVAILABLE, Service.SEARCH, subject() + " " + fault, null);
    }

    MillraceException interrupted() {
        Thread.currentThread().interrupt();
        return unavailable("was not waited for, since the thread was interrupted; try again");
    }

    void checkOpen() {
        if (closed) {
            throw closed();
        }
    }

    static MillraceException closed() {
        return Code.CLOSED.failure("the search store has been closed; start Millrace again to use it");
    }

    private String subject() {
        return "search: the server at " + url;
    }

    private static boolean isTimeout(IOException failure) {
        return failure instanceof HttpTimeoutException || isCausedBy(failure, TimeoutException.class);
    }

    private static boolean isCausedBy(Throwable failure, Class<?> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }

    /** Java 17 cannot close a client. Its threads are daemons, and end once it is no longer referred to. */
    @Override
    public void close() {
        closed = true;
    }

    String place() {
        return url.toString();
    }
}
