package dev.millrace.server.http.message;

import dev.millrace.failure.Code;

/** A failure that exists only in HTTP, and so has no {@link Code}. */
public final class HttpRefusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** In lower case, the names are the stable codes. */
    public enum HttpCode {
        UNAUTHORIZED(401),
        FORBIDDEN(403),
        METHOD_NOT_ALLOWED(405),
        REQUEST_TIMEOUT(408),
        UNSUPPORTED_MEDIA_TYPE(415),
        NOT_READY(503),
        INTERNAL_ERROR(500);

        final int status;

        HttpCode(int status) {
            this.status = status;
        }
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
