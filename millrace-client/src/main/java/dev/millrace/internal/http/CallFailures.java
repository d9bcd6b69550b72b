package dev.millrace.internal.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.http.RetryableFailure.Fate;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.json.Json;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Expected;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import dev.millrace.view.DocumentParkedException;
import dev.millrace.view.Problem;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** Turns a failed call to one member into an exception that names cause and cure. */
record CallFailures(WebAddress server, ClientSettings.Cures cures) {
    /** Describes an answer that is not a success. */
    MillraceException ofAnswer(ApiCall call, Reply response) {
        int status = response.status();
        JsonObject problem = problemOf(response);
        if (!JsonObject.isString(problem.get("detail"))) {
            MillraceException foreign = (status == 413
                            ? Code.TOO_LARGE
                            : status == 401 || status == 403 ? Code.INVALID_CONFIGURATION : Code.UNAVAILABLE)
                    .failure(server + " answered with status " + status + ", and not as Millrace does; check "
                            + cures.url());
            return switch (status) {
                case 408, 429 -> retryable(Fate.REFUSED, foreign, response);
                case 502, 503, 504 -> retryable(Fate.LOST, foreign, response);
                default -> foreign;
            };
        }
        String detail = problem.text("detail");
        if (status == 401 || status == 403) {
            return Code.INVALID_CONFIGURATION.failure(detail + " (check " + cures.token() + ")");
        }
        if (call.namesLevel() && isUnknownCall(status, detail)) {
            return Code.INVALID_CONFIGURATION.failure("the server at " + server
                    + " does not know this call, and did nothing; upgrade it to this client's release, or check "
                    + cures.url());
        }
        MillraceException failure = typed(problem, response.headers());
        if (status == 408 || status == 429 || problem.has(Protocol.STOPPING)) {
            return retryable(Fate.REFUSED, failure, response);
        }
        if (status != 503 || (failure.code() == Code.NOT_CAUGHT_UP && call.effect() != ApiCall.Effect.IDEMPOTENT)) {
            return failure;
        }
        return retryable(problem.text("code").equals(Code.CLOSED.id()) ? Fate.LOST : Fate.OUTAGE, failure, response);
    }

    /** Describes a call with no answer. */
    RetryableFailure ofSilence(Throwable cause, boolean answeredBefore) {
        boolean isUnreachable = cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException;
        boolean isInsecure =
                cause instanceof SSLHandshakeException || (cause instanceof SSLException && !answeredBefore);
        String message;
        if (isInsecure) {
            message = "no secure connection to " + server + " (" + cause.getMessage()
                    + "); check the URL, and name a private CA's certificate with " + cures.authority();
        } else if (isUnreachable && !answeredBefore) {
            message = "no server answers at " + server + "; " + cures.noServer();
        } else {
            String what = isUnreachable
                    ? " has gone away"
                    : cause instanceof HttpTimeoutException
                            ? " did not answer in time"
                            : " hung up before it had answered";
            message = "the server at " + server + what + "; check it and the URL";
        }
        // Only a failed handshake proves that nothing was sent.
        return new RetryableFailure(
                isUnreachable || cause instanceof SSLHandshakeException ? Fate.UNSENT : Fate.LOST,
                Code.UNAVAILABLE.failure(message, cause),
                Duration.ZERO);
    }

    /** These are the words of releases that know no levels of the API. */
    private static boolean isUnknownCall(int status, String detail) {
        return status == 405
                || detail.startsWith("there is no such route")
                || detail.contains("query parameter " + Protocol.LEVEL_PARAMETER + " ");
    }

    private static JsonObject problemOf(Reply response) {
        try {
            return JsonObject.of(response.isJson() ? Json.trusted(response.body()) : Json.NULL);
        } catch (MillraceException malformed) {
            return JsonObject.of(Json.NULL);
        }
    }

    /** Returns the exception that the embedded library would have thrown. */
    static MillraceException typed(JsonObject problem, HttpHeaders headers) {
        // To a caller, closed means that its own client is.
        Code code = Arrays.stream(Code.values())
                .filter(known -> known != Code.CLOSED && known.id().equals(problem.text("code")))
                .findFirst()
                .orElse(Code.UNAVAILABLE);
        String detail = problem.text("detail");
        if (code == Code.CONDITION_FAILED) {
            return new ConditionFailedException(detail);
        }
        if (code == Code.VERSION_CONFLICT && problem.has("stream")) {
            Json expected = problem.get("expected");
            String opening = "stream " + problem.text("stream") + " ";
            return new VersionConflictException(
                    new StreamId(problem.text("stream")),
                    JsonObject.isString(expected)
                            ? Expected.State.valueOf(JsonObject.text(expected).toUpperCase(Locale.ROOT))
                            : Expected.version(expected.as(Long.class)),
                    problem.get("actual").isNull() ? null : versionOf(problem.get("actual")),
                    detail.startsWith(opening) ? detail.substring(opening.length()) : detail);
        }
        if (code == Code.DOCUMENT_PARKED && problem.has("message")) {
            return new DocumentParkedException(new Problem(
                    problem.get("key").isNull() ? null : problem.text("key"),
                    new StreamId(problem.text("stream")),
                    versionOf(problem.get("version")),
                    problem.text("message")));
        }
        Service service = Arrays.stream(Service.values())
                .filter(known -> known.id().equals(problem.text("service")))
                .findFirst()
                .orElse(null);
        return new Refusal(code, service, problem, headers);
    }

    private static Version versionOf(Json number) {
        return new Version(number.as(Long.class));
    }

    private static RetryableFailure retryable(Fate fate, MillraceException failure, Reply response) {
        long seconds = response.headers()
                .firstValue("Retry-After")
                .filter(value -> value.matches("\\d{1,4}"))
                .map(Long::parseLong)
                .orElse(0L);
        return new RetryableFailure(fate, failure, Duration.ofSeconds(seconds));
    }
}
