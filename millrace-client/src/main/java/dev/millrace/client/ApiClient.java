package dev.millrace.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.net.TrustedCertificates;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** Calls one server. Whatever goes wrong is a {@link MillraceException}, with the server's code if it gave one. */
public final class ApiClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Backoff PAUSES = Backoff.ofMillis(50, 2_000);
    private static final String DATA_FIELD = "data:";

    private final WebAddress server;
    private final @Nullable String token;
    private final Duration patience;
    private final HttpClient http;
    private volatile boolean answered;

    /**
     * @param authority a PEM file of the certificates to trust instead of the JDK's
     * @param patience for how long {@link #persist} tries again
     */
    public ApiClient(String url, @Nullable String token, @Nullable Path authority, Duration patience) {
        if (token != null && !token.strip().matches("[ -~]*")) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the token has a character that HTTP cannot carry; check MILLRACE_TOKEN");
        }
        this.server = parse(url);
        this.token = token == null || token.isBlank() ? null : token.strip();
        this.patience = patience;
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_TIMEOUT)
                .sslContext(tls(server, authority))
                .build();
    }

    /** Sends a request once, and returns the answer: JSON's null if it has no body. */
    public Json call(ApiCall request) {
        HttpResponse<InputStream> response = open(request);
        try (InputStream in = response.body()) {
            byte[] body = in.readAllBytes();
            if (response.statusCode() != 204 && !CallFailures.isJson(response)) {
                throw CallFailures.ofAnswer(server, response, body);
            }
            return body.length == 0 ? Json.NULL : Json.trusted(body);
        } catch (IOException e) {
            throw CallFailures.ofSilence(server, e, answered);
        }
    }

    /** Sends a request that is safe to repeat, and repeats it for a while if the server is busy or does not answer. */
    public Json persist(ApiCall request) {
        return retrying(() -> call(request));
    }

    /** Reads as {@link #persist} does, and returns nothing for {@code not_found}. */
    public Optional<Json> find(ApiCall request) {
        try {
            return Optional.of(persist(request));
        } catch (MillraceException e) {
            if (e.code() != Code.NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Passes each event after a position to the caller until that returns false. It reconnects when it is cut off. */
    public void follow(ApiCall live, String after, Predicate<JsonObject> wantsMore) {
        String position = after;
        while (true) {
            ApiCall resumed = live.with("after", position);
            try (var lines = new BufferedReader(
                    new InputStreamReader(retrying(() -> open(resumed)).body(), UTF_8))) {
                for (JsonObject event = nextEvent(lines); event != null; event = nextEvent(lines)) {
                    position = event.text("position");
                    if (!wantsMore.test(event)) {
                        return;
                    }
                }
            } catch (IOException cutOff) {
                // The next connection goes on after the last event, or says why it cannot.
            }
            pause(PAUSES.after(0).toMillis());
        }
    }

    /** Returns the next message's event, or null at the end. Only an empty line shows that a message is complete. */
    private static @Nullable JsonObject nextEvent(BufferedReader lines) throws IOException {
        String data = null;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith(DATA_FIELD)) {
                data = line.substring(DATA_FIELD.length()).strip();
            } else if (line.isEmpty() && data != null) {
                return JsonObject.of(Json.trusted(data.getBytes(UTF_8)));
            }
        }
        return null;
    }

    private <T> T retrying(Supplier<T> attempt) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (int failures = 0; ; failures++) {
            try {
                return attempt.get();
            } catch (RetryableFailure e) {
                long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
                if (left <= 0) {
                    throw e;
                }
                pause(Math.min(
                        left,
                        Math.max(
                                PAUSES.after(failures).toMillis(),
                                e.retryAfter().toMillis())));
            }
        }
    }

    private HttpResponse<InputStream> open(ApiCall request) {
        var builder = HttpRequest.newBuilder().timeout(request.timeout());
        Json body = request.body();
        builder.method(
                request.method(), body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body.bytes()));
        if (body != null) {
            builder.header("Content-Type", "application/json");
        }
        if (token != null) {
            builder.header("Authorization", "Bearer " + token);
        }
        try {
            builder.uri(server.resolve(request.target()));
            HttpResponse<InputStream> response = http.send(builder.build(), BodyHandlers.ofInputStream());
            answered = true;
            if (response.statusCode() / 100 == 2) {
                return response;
            }
            try (InputStream in = response.body()) {
                throw CallFailures.ofAnswer(server, response, in.readNBytes(Limits.PAGE_BYTES));
            }
        } catch (IOException e) {
            throw CallFailures.ofSilence(server, e, answered);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static MillraceException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return Code.CLOSED.failure("interrupted while waiting for the server", cause);
    }

    private static SSLContext tls(WebAddress server, @Nullable Path authority) {
        try {
            if (server.isEncrypted()) {
                return TrustedCertificates.of(authority);
            }
            // Plain HTTP trusts nobody, because loading the JDK's authorities would only slow the start.
            SSLContext unused = SSLContext.getInstance("TLS");
            unused.init(null, new TrustManager[0], null);
            return unused;
        } catch (IOException | GeneralSecurityException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "cannot read certificates from " + authority + "; give --ca a PEM file", e);
        }
    }

    private static WebAddress parse(String url) {
        WebAddress address = WebAddress.parse(url.contains("://") ? url : "http://" + url)
                .filter(parsed -> parsed.credentials() == null)
                .orElseThrow(
                        () -> Code.INVALID_CONFIGURATION.failure(
                                "the server's URL cannot be used; give one such as http://127.0.0.1:7700, and any token in MILLRACE_TOKEN"));
        address.obstacle().ifPresent(obstacle -> {
            throw Code.INVALID_CONFIGURATION.failure("the server's URL " + obstacle);
        });
        return address;
    }
}
