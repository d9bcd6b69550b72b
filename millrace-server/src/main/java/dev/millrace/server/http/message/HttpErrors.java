package dev.millrace.server.http.message;

import static java.util.Objects.requireNonNull;

import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.internal.wire.Protocol;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.VersionConflictException;
import dev.millrace.server.http.message.HttpRefusal.HttpCode;
import dev.millrace.view.DocumentParkedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure into {@code application/problem+json}. Codes map to statuses here and nowhere else. */
public final class HttpErrors {
    private static final Logger LOG = LoggerFactory.getLogger(HttpErrors.class);
    private static final int NAME_CHARACTERS = 100;

    private HttpErrors() {}

    public static MillraceException invalid(String detail) {
        return Code.INVALID_INPUT.failure(detail);
    }

    public static MillraceException notFound(String detail) {
        return Code.NOT_FOUND.failure(detail);
    }

    public static MillraceException overloaded(String what) {
        return Code.OVERLOADED.failure("the server has too many " + what + "; nothing was done, so try again shortly");
    }

    public static MillraceException stopping(@Nullable Throwable cause) {
        return Code.CLOSED.failure("the server is stopping; try another member, or again shortly", cause);
    }

    static MillraceException unknown(String what, String name, List<String> known) {
        String shown = Spelling.shorten(name, NAME_CHARACTERS);
        return invalid("the " + what + " " + shown + " is unknown; "
                + (known.isEmpty() ? "this call takes none" : "use " + String.join(", ", known)));
    }

    public static BufferedReply of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        if (failure instanceof PreconditionFailedException unmet) {
            BufferedReply reply = of(unmet, properties(unmet));
            return unmet.current().map(entry -> ETags.tag(reply, entry)).orElse(reply);
        }
        if (failure instanceof MillraceException known) {
            return of(known, properties(known));
        }
        if (failure instanceof HttpRefusal refusal) {
            return of(refusal.reason(), requireNonNull(refusal.getMessage()), Map.of());
        }
        LOG.error("A request failed unexpectedly", failure);
        return of(HttpCode.INTERNAL_ERROR, "the server failed unexpectedly; its log has the cause", Map.of());
    }

    public static BufferedReply of(HttpCode reason, String detail, Map<String, ?> properties) {
        return reply(reason.status, reason.name().toLowerCase(Locale.ROOT), detail, properties);
    }

    /** Describes an error that Jetty raised before any route was chosen. */
    public static BufferedReply ofStatus(int status, String message, @Nullable Throwable cause) {
        return switch (status) {
            case HttpStatus.URI_TOO_LONG_414, HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431 ->
                reply(
                        status,
                        Code.TOO_LARGE.id(),
                        "the address and headers pass " + (HttpLimits.HEADER_BYTES >> 10)
                                + " KiB; send a long condition through POST /sql",
                        Map.of());
            case HttpStatus.SERVICE_UNAVAILABLE_503 -> of(stopping(null), Map.of(Protocol.STOPPING, true));
            case HttpStatus.INTERNAL_SERVER_ERROR_500 -> of(new IllegalStateException(message, cause));
            default ->
                of(invalid("the request is malformed (" + message
                        + "); send HTTP/1.1, with ids and keys as percent-encoded UTF-8"));
        };
    }

    private static BufferedReply of(MillraceException failure, Map<String, ?> properties) {
        return reply(status(failure.code()), failure.code().id(), failure.getMessage(), properties);
    }

    private static int status(Code code) {
        return switch (code) {
            case INVALID_INPUT, INVALID_QUERY, INVALID_CONFIGURATION, UNKNOWN_POSITION -> 400;
            case NOT_FOUND -> 404;
            case VERSION_CONFLICT,
                    CONDITION_FAILED,
                    EVENT_ID_REUSED,
                    DOCUMENT_PARKED,
                    DEFINITION_CONFLICT,
                    WRONG_STATE -> 409;
            case HISTORY_EXPIRED -> 410;
            case PRECONDITION_FAILED -> 412;
            case TOO_LARGE -> 413;
            case QUERY_TIMEOUT -> 422;
            case OVERLOADED -> 429;
            case NOT_CAUGHT_UP, UNAVAILABLE, INDEX_MISSING, LOG_MISMATCH, NEWER_FORMAT, DATA_IN_USE, CLOSED -> 503;
            case STORAGE_FULL -> 507;
        };
    }

    private static Map<String, ?> properties(MillraceException failure) {
        var properties = new LinkedHashMap<String, @Nullable Object>();
        if (failure instanceof VersionConflictException conflict) {
            properties.put("stream", conflict.stream());
            properties.put(
                    "expected",
                    conflict.expected() instanceof Expected.Exactly exactly ? exactly.last() : conflict.expected());
            properties.put("actual", conflict.actual().orElse(null));
        } else if (failure instanceof DocumentParkedException parked) {
            properties.put("key", parked.problem().key());
            properties.put("stream", parked.problem().stream());
            properties.put("version", parked.problem().version());
            properties.put("message", parked.problem().message());
        } else if (failure instanceof PreconditionFailedException unmet) {
            properties.put("current", unmet.current(Json.class).orElse(null));
            unmet.current().map(entry -> entry.expiresAt()).ifPresent(time -> properties.put("expiresAt", time));
        } else if (failure instanceof AbsentException) {
            properties.put(Protocol.ABSENT, true);
        }
        failure.service().ifPresent(service -> properties.put("service", service.id()));
        return properties;
    }

    private static BufferedReply reply(int status, String code, String detail, Map<String, ?> properties) {
        var body = new LinkedHashMap<String, @Nullable Object>();
        body.put("status", status);
        body.put("title", HttpStatus.getMessage(status));
        body.put("code", code);
        body.put("detail", detail);
        body.putAll(properties);
        var reply =
                new BufferedReply(status, Map.of("Content-Type", "application/problem+json"), ReplyJson.write(body));
        return switch (status) {
            case 401 -> reply.withHeader("WWW-Authenticate", "Bearer");
            case 429, 503 -> reply.withHeader("Retry-After", "1");
            default -> reply;
        };
    }
}
