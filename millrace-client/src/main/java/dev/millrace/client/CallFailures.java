package dev.millrace.client;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.json.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import javax.net.ssl.SSLException;

/** Turns a failed call into an exception that names cause and cure. */
final class CallFailures {
    private static final Set<Integer> RETRYABLE = Set.of(408, 429, 502, 503, 504);

    private CallFailures() {}

    /** Describes an answer that is not a success. */
    static MillraceException ofAnswer(WebAddress server, HttpResponse<?> response, byte[] body) {
        int status = response.statusCode();
        JsonObject problem = JsonObject.of(isJson(response) ? Json.trusted(body) : Json.NULL);
        String detail = JsonObject.isString(problem.get("detail"))
                ? problem.text("detail")
                : server + " answered with status " + status
                        + ", and not as Millrace does; check --url or MILLRACE_URL";
        if (status == 401 || status == 403) {
            return Code.INVALID_CONFIGURATION.failure(detail + " (the command line sends the token in MILLRACE_TOKEN)");
        }
        Code code = Arrays.stream(Code.values())
                .filter(known -> known.id().equals(problem.text("code")))
                .findFirst()
                .orElse(status == 413 ? Code.TOO_LARGE : Code.UNAVAILABLE);
        if (!RETRYABLE.contains(status)) {
            return new MillraceException(code, detail);
        }
        long seconds = response.headers()
                .firstValue("Retry-After")
                .filter(value -> value.matches("\\d{1,4}"))
                .map(Long::parseLong)
                .orElse(0L);
        return new RetryableFailure(code, detail, Duration.ofSeconds(seconds), null);
    }

    /** Describes a call with no answer. A refused connection is retried only if the server has answered before. */
    static MillraceException ofSilence(WebAddress server, IOException cause, boolean answeredBefore) {
        if (cause instanceof SSLException && !answeredBefore) {
            return Code.UNAVAILABLE.failure(
                    "no secure connection to " + server + " (" + cause.getMessage()
                            + "); check the URL, and name a private CA's certificate with --ca FILE",
                    cause);
        }
        boolean unreachable = cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException;
        if (unreachable && !answeredBefore) {
            return Code.UNAVAILABLE.failure(
                    "no server answers at " + server
                            + "; start one with `millrace serve`, or name another with --url or MILLRACE_URL",
                    cause);
        }
        String what = unreachable
                ? " has gone away"
                : cause instanceof HttpTimeoutException ? " did not answer in time" : " hung up before it had answered";
        return new RetryableFailure(
                Code.UNAVAILABLE, "the server at " + server + what + "; check it and the URL", Duration.ZERO, cause);
    }

    static boolean isJson(HttpResponse<?> response) {
        return response.headers().firstValue("Content-Type").orElse("").contains("json");
    }
}
