package dev.millrace.failure;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The root of all that Millrace throws. The message names cause and cure, and holds no secret or payload. */
public class MillraceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;

    public MillraceException(Code code, String message) {
        this(code, message, null);
    }

    public MillraceException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public Code code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
