package dev.millrace.server.http.message;

import dev.millrace.failure.Code;

/** A failure that exists only in HTTP, and so has no {@link Code}. */
public final class HttpRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** In lower case, the names are the stable codes. */
    public enum HttpCode {
        UNAUTHORIZED,
        FORBIDDEN,
        METHOD_NOT_ALLOWED,
        REQUEST_TIMEOUT,
        UNSUPPORTED_MEDIA_TYPE,
        NOT_READY,
        INTERNAL_ERROR
    }

    private final HttpCode reason;

    public HttpRefusal(HttpCode reason, String detail) {
        super(detail, null, false, false);
        this.reason = reason;
    }

    HttpCode reason() {
        return reason;
    }
}
