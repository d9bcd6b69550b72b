package dev.millrace.internal.client;

import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.http.Refusal;
import dev.millrace.internal.http.Reply;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.view.After;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of this release's API, and reads their answers.
 * @param scanTime how long a read that may scan a store can take beyond the time limit
 * @param threads for calls that go on in the background
 */
record Server(ApiClient http, Duration scanTime, Executor threads) {
    /** A duration in a request has up to twelve digits. */
    private static final long MOST_MILLIS = 999_999_999_999L;

    static ApiCall get(String... path) {
        return call("GET", path);
    }

    static ApiCall post(String... path) {
        return call("POST", path);
    }

    static ApiCall call(String method, String... path) {
        return ApiCall.of(method, path).with(Protocol.LEVEL_PARAMETER, Protocol.LEVEL);
    }

    /** Spells a time span as requests do. */
    static String spell(Duration time) {
        return time.compareTo(Duration.ofMillis(MOST_MILLIS)) > 0 ? time.toSeconds() + "s" : time.toMillis() + "ms";
    }

    static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Spells a rate without an exponent. The server refuses one that is no number. */
    static String spell(double perSecond) {
        return Double.isFinite(perSecond) ? BigDecimal.valueOf(perSecond).toPlainString() : Double.toString(perSecond);
    }

    /** Lets a call wait on the server for some time. */
    static ApiCall waiting(ApiCall call, Duration patience) {
        Duration bounded =
                patience.isNegative() ? Duration.ZERO : Collections.min(List.of(patience, ApiCall.UNLIMITED));
        return call.with("wait", spell(bounded)).allowing(bounded);
    }

    static ApiCall after(ApiCall call, After freshness) {
        return waiting(
                call.with("after", freshness.position() == null ? "head" : freshness.position()), freshness.patience());
    }

    static ApiCall paged(ApiCall call, @Nullable String cursor, int limit) {
        return call.with("cursor", Queries.filled(cursor)).with("limit", Limits.checkPageItems(limit));
    }

    /** Marks a read that may scan a store. */
    ApiCall scanning(ApiCall call) {
        return call.allowing(scanTime);
    }

    void send(ApiCall call) {
        http.exchange(call);
    }

    <T> T read(ApiCall call, Class<? super T> type, Class<?>... arguments) {
        return http.exchange(call).as(type, arguments);
    }

    /** Reads the array that is one property of the answer. */
    <T> List<T> list(ApiCall call, String property, Class<T> type) {
        Json items = JsonObject.of(Json.trusted(http.exchange(call).body())).get(property);
        return List.copyOf(WireJson.<List<T>>read(items.bytes(), List.class, type));
    }

    /** Returns nothing if what is asked for is absent. A view or collection that does not exist is still a failure. */
    Optional<Reply> find(ApiCall call) {
        try {
            return Optional.of(http.exchange(call));
        } catch (Refusal e) {
            if (e.problem().has(Protocol.ABSENT)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    <T> Optional<T> find(ApiCall call, Class<? super T> type, Class<?>... arguments) {
        return find(call).map(reply -> reply.<T>as(type, arguments));
    }
}
