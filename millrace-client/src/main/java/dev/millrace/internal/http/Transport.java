package dev.millrace.internal.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.net.TrustedCertificates;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.json.Json;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request to one member, and waits for the answer.
 *
 * <p>A member that is slow cannot be told from one that is frozen by waiting. So while an answer is late, the member's
 * probe is called now and then, and the request is given up if that goes unanswered too.
 */
final class Transport {
    /** With nowhere else to go, a member is given longer to show life. */
    private static final Duration LONE_SILENCE = Duration.ofSeconds(30);

    private static final Duration LONE_CONNECTING = Duration.ofSeconds(10);

    /** Proxies take a request line of about 8 KiB. */
    private static final int QUERY_CHARACTERS = 4_096;

    private static final ApiCall PROBE = ApiCall.get("health", "live");

    private final @Nullable String token;
    private final Duration probeAfter;
    private final Duration silence;
    private final HttpClient http;
    private volatile boolean isClosed;

    Transport(ClientSettings settings, List<WebAddress> members) {
        String given = settings.token;
        if (given != null && !given.strip().matches("[ -~]*")) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the token has a character that HTTP cannot carry; check " + settings.cures.token());
        }
        boolean isAlone = members.size() == 1;
        this.token = given == null || given.isBlank() ? null : given.strip();
        this.probeAfter = settings.failoverAfter;
        this.silence = isAlone ? Collections.max(List.of(LONE_SILENCE, probeAfter)) : probeAfter;
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .executor(ClientThreads.pool())
                .connectTimeout(isAlone ? LONE_CONNECTING : probeAfter)
                .sslContext(tls(settings, members))
                .build();
    }

    /** Returns the answer, whatever its status, if it comes before a deadline of {@link System#nanoTime}. */
    Reply send(WebAddress member, ApiCall call, BodyHandler<byte[]> handler, long deadline) throws IOException {
        checkWanted();
        // The JDK's own future completes on the common pool, which the application may keep busy.
        var answer = new CompletableFuture<Reply>();
        CompletableFuture<?> exchange = http.sendAsync(
                request(member, call).build(),
                head -> BodySubscribers.mapping(
                        handler.apply(head),
                        body -> answer.complete(new Reply(head.statusCode(), head.headers(), body))));
        var unused = exchange.exceptionally(failure -> {
            answer.completeExceptionally(failure);
            return null;
        });
        var watch = new Watch(member);
        try (watch) {
            while (true) {
                try {
                    return answer.get(
                            Math.min(deadline - System.nanoTime(), ReadScope.POLL_NANOS), TimeUnit.NANOSECONDS);
                } catch (TimeoutException late) {
                    checkWanted();
                    if (System.nanoTime() - deadline >= 0 || watch.isFrozen()) {
                        throw new HttpTimeoutException("no answer came");
                    }
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException broken ? broken : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted();
        } finally {
            if (!answer.isDone()) {
                // This closes the connection, which stops a read on the server.
                exchange.cancel(true);
            }
        }
    }

    /** Throws {@code closed} if nobody waits for the call any more. */
    void checkWanted() {
        if (isClosed) {
            throw Code.CLOSED.failure(
                    "the client has been closed; if this call was a change, it may or may not have happened");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
        ReadScope.current().check();
    }

    void close() {
        isClosed = true;
    }

    /** Watches a member from which something is awaited. For one thread. */
    private final class Watch implements AutoCloseable {
        private final WebAddress member;
        private long heardAt = System.nanoTime();
        private @Nullable CompletableFuture<?> probe;

        Watch(WebAddress member) {
            this.member = member;
        }

        /** Returns, without waiting, whether the member has left a probe unanswered. */
        boolean isFrozen() throws IOException {
            if (probe == null) {
                if (System.nanoTime() - heardAt >= probeAfter.toNanos()) {
                    probe = http.sendAsync(
                            request(member, PROBE).timeout(silence).build(), BodyHandlers.discarding());
                }
            } else if (probe.isCompletedExceptionally()) {
                return true;
            } else if (probe.isDone() && !probe.isCompletedExceptionally()) {
                probe = null;
                heardAt = System.nanoTime();
            }
            return false;
        }

        @Override
        public void close() {
            if (probe != null) {
                probe.cancel(true);
            }
        }
    }

    private HttpRequest.Builder request(WebAddress member, ApiCall call) throws IOException {
        boolean isTooLong = call.method().equals("GET") && call.query().length() > QUERY_CHARACTERS;
        Json body = isTooLong ? Json.of(Map.of("query", call.query())) : call.body();
        if (body != null && body.size() > Protocol.BODY_BYTES) {
            throw Code.TOO_LARGE.failure(
                    "the request has " + body.size() + " bytes, and the limit is 8 MiB; send it in parts");
        }
        var request = HttpRequest.newBuilder(
                        member.resolve(call.path() + (isTooLong || call.query().isEmpty() ? "" : "?" + call.query())))
                .method(
                        isTooLong ? "POST" : call.method(),
                        body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body.bytes()));
        call.headers().forEach(request::header);
        if (isTooLong) {
            request.header(Protocol.METHOD_OVERRIDE, "GET");
        }
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    private static MillraceException interrupted() {
        return Code.CLOSED.failure(
                "the thread was interrupted while it waited for the server; a change may or may not have happened");
    }

    private static SSLContext tls(ClientSettings settings, List<WebAddress> members) {
        try {
            if (members.stream().anyMatch(WebAddress::isEncrypted)) {
                return settings.tls != null ? settings.tls : TrustedCertificates.of(settings.authority);
            }
            // Plain HTTP trusts nobody, because loading the JDK's authorities would only slow the start.
            SSLContext unused = SSLContext.getInstance("TLS");
            unused.init(null, new TrustManager[0], null);
            return unused;
        } catch (IOException | GeneralSecurityException e) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "cannot read certificates from " + settings.authority + "; give " + settings.cures.authority()
                            + " a PEM file",
                    e);
        }
    }
}
