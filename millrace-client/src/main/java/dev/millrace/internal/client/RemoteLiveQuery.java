package dev.millrace.internal.client;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.LatestSubscription;
import dev.millrace.internal.concurrent.PassingFailures;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.LatestMessage;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's live query or search. When its stream ends, the page comes again as stale, and the query goes on after that
 * page's position at whichever member answers.
 */
final class RemoteLiveQuery<P> {

    private static final Backoff PAUSES = Backoff.ofMillis(50, 2_000);

    private final ApiClient http;
    private final ApiCall call;
    private final Function<Json, P> decoder;
    private final LatestSubscription<Live<P>> subscription;
    private After freshness;
    private LatestMessage.@Nullable Message last;
    private int failures;

    private record Staleness(@Nullable String stale) {}

    private RemoteLiveQuery(
            ApiClient http,
            ApiCall call,
            After freshness,
            Function<Json, P> decoder,
            LatestSubscription<Live<P>> subscription) {
        this.http = http;
        this.call = call;
        this.freshness = freshness;
        this.decoder = decoder;
        this.subscription = subscription;
    }

    static <P> Flow.Publisher<Live<P>> publisher(
            Server server, ApiCall call, After freshness, Function<Json, P> decoder) {
        return subscriber -> {
            var query = new RemoteLiveQuery<>(
                    server.http(),
                    call,
                    freshness,
                    decoder,
                    LatestSubscription.<Live<P>>open(subscriber, server.threads()));
            server.threads().execute(query::run);
        };
    }

    private void run() {
        ReadScope scope = ReadScope.open(ByteBudget.READS, subscription::isOver);
        try (scope) {
            while (true) {
                follow();
                http.pause(PAUSES.after(failures++));
            }
        } catch (RuntimeException | Error e) {
            subscription.fail(e);
        }
    }

    /** Passes on the pages of one connection. It returns if another connection may do better. */
    private void follow() {
        try (LatestMessage messages = http.follow(Server.after(call, freshness))) {
            while (true) {
                http.checkWanted();
                LatestMessage.Message message = messages.take();
                if (message != null) {
                    last = message;
                    failures = 0;
                    freshness = After.of(Position.parse(message.id()));
                    offer(message, null);
                }
            }
        } catch (MillraceException e) {
            if (last == null || !PassingFailures.includes(e)) {
                throw e;
            }
            if (e.code() == Code.UNKNOWN_POSITION) {
                // The log has been put back, and the page goes back with it.
                freshness = After.ANY;
            }
            offer(last, e.getMessage());
        }
    }

    private void offer(LatestMessage.Message message, @Nullable String trouble) {
        subscription.offer(
                List.of(message.data(), trouble != null),
                () -> new Live<>(
                        decoder.apply(message.data()),
                        Position.parse(message.id()),
                        trouble != null
                                ? trouble
                                : WireJson.<Staleness>read(message.data().bytes(), Staleness.class).stale));
    }
}
