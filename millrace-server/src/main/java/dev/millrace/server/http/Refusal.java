package dev.millrace.server.http;

import dev.millrace.failure.Code;

/** A failure that exists only in HTTP, and so has no {@link Code}. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** In lower case, the names are the stable codes. */
    enum Reason {
        UNAUTHORIZED,
        FORBIDDEN,
        METHOD_NOT_ALLOWED,
        REQUEST_TIMEOUT,
        UNSUPPORTED_MEDIA_TYPE,
        NOT_READY,
        INTERNAL_ERROR
    }

    private final Reason reason;

    Refusal(Reason reason, String detail) {
        super(detail, null, false, false);
        this.reason = reason;
    }

    Reason reason() {
        return reason;
    }
}
