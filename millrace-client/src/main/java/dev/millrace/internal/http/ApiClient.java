package dev.millrace.internal.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.json.Json;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Calls a deployment through any of its members. It stays with one until that fails. Whatever goes wrong is a
 * {@link MillraceException}, with the server's code if it gave one. It is safe for any number of threads.
 */
public final class ApiClient implements AutoCloseable {
    /** The longest that a server leaves a stream silent. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private final ClientSettings settings;
    private final List<WebAddress> members;
    private final Transport transport;
    private final AtomicInteger current = new AtomicInteger();
    private volatile boolean hasAnswered;

    public ApiClient(ClientSettings settings) {
        this.settings = settings;
        this.members = settings.urls.stream()
                .flatMap(urls -> Stream.of(urls.split(",", -1)))
                .map(url -> parse(url.strip(), settings.cures))
                .toList();
        if (members.isEmpty()) {
            throw Code.INVALID_CONFIGURATION.failure("the client has no URL; give one such as http://127.0.0.1:7700");
        }
        this.transport = new Transport(settings, members);
    }

    /** Sends a request, again if its effect allows, and returns the answer. */
    public Reply exchange(ApiCall request) {
        return retrying(request, (member, deadline) -> {
            Reply response = transport.send(member, request, BodyHandlers.ofByteArray(), deadline);
            hasAnswered = true;
            int status = response.status();
            if (status / 100 != 2 || (status != 204 && !response.isJson())) {
                throw failures(member).ofAnswer(request, response);
            }
            return response;
        });
    }

    /** Sends a request that is safe to repeat, and repeats it for a while even if one of the server's stores is down. */
    public Json persist(ApiCall request) {
        byte[] body = exchange(request.withEffect(ApiCall.Effect.IDEMPOTENT)).body();
        return body.length == 0 ? Json.NULL : Json.trusted(body);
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

    /** Opens a stream of server-sent events. The caller closes it. */
    public LatestMessage follow(ApiCall request) {
        return retrying(request, (member, deadline) -> {
            int index = members.indexOf(member);
            var messages = new LatestMessage(
                    HEARTBEAT.plus(settings.failoverAfter.multipliedBy(2)),
                    () -> current.compareAndSet(index, following(index)));
            BodyHandler<byte[]> handler = head -> !isStream(head.headers())
                    ? BodySubscribers.ofByteArray()
                    : BodySubscribers.mapping(BodySubscribers.ofPublisher(), body -> {
                        body.subscribe(messages);
                        return new byte[0];
                    });
            try {
                Reply response = transport.send(member, request, handler, deadline);
                hasAnswered = true;
                if (!isStream(response.headers())) {
                    throw failures(member).ofAnswer(request, response);
                }
                return messages;
            } catch (IOException | RuntimeException e) {
                messages.close();
                throw e;
            }
        });
    }

    /** Returns whether any member says that it is ready. Each is asked once. */
    public boolean isReady() {
        return members.stream().anyMatch(member -> {
            try {
                long deadline = System.nanoTime() + settings.failoverAfter.toNanos();
                Reply response =
                        transport.send(member, ApiCall.get("health", "ready"), BodyHandlers.ofByteArray(), deadline);
                return response.status() == 200 && response.isJson();
            } catch (IOException silent) {
                return false;
            }
        });
    }

    /** Throws {@code closed} if this has been closed, or nobody waits for the present thread's call. */
    public void checkWanted() {
        transport.checkWanted();
    }

    /** Waits, but only while the call is wanted. */
    public void pause(Duration pause) {
        for (var wait = new Wait(pause, new Backoff(ReadScope.POLL_NANOS, ReadScope.POLL_NANOS));
                !wait.isOver();
                wait.pause()) {
            checkWanted();
        }
    }

    /** Fails all calls, also those under way. */
    @Override
    public void close() {
        transport.close();
    }

    private interface Attempt<T> {
        T at(WebAddress member, long deadline) throws IOException;
    }

    private <T> T retrying(ApiCall request, Attempt<T> attempt) {
        var retries = new Retries(request, members.size(), settings);
        for (int index = current.get(); ; index = following(index)) {
            WebAddress member = members.get(index);
            RetryableFailure failure;
            try {
                return attempt.at(member, retries.deadline());
            } catch (IOException e) {
                failure = failures(member).ofSilence(e, hasAnswered);
            } catch (RetryableFailure e) {
                failure = e;
            }
            current.compareAndSet(index, following(index));
            pause(retries.after(failure, hasAnswered));
        }
    }

    private static boolean isStream(HttpHeaders headers) {
        return headers.firstValue("Content-Type").orElse("").startsWith("text/event-stream");
    }

    private int following(int member) {
        return (member + 1) % members.size();
    }

    private CallFailures failures(WebAddress member) {
        return new CallFailures(member, settings.cures);
    }

    private static WebAddress parse(String url, ClientSettings.Cures cures) {
        WebAddress address = WebAddress.parse(url.contains("://") ? url : "http://" + url)
                .filter(parsed -> parsed.credentials() == null)
                .orElseThrow(() -> Code.INVALID_CONFIGURATION.failure(
                        "the server's URL cannot be used; give one such as http://127.0.0.1:7700, and any token as "
                                + cures.token()));
        address.obstacle().ifPresent(obstacle -> {
            throw Code.INVALID_CONFIGURATION.failure("the server's URL " + obstacle);
        });
        return address;
    }
}
