package dev.millrace.failure;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The root of all that Millrace throws. The message names cause and cure, and holds no secret or payload. */
public class MillraceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Code code;
    private final @Nullable Service service;

    public MillraceException(Code code, String message) {
        this(code, message, null);
    }

    public MillraceException(Code code, String message, @Nullable Throwable cause) {
        this(code, null, message, cause);
    }

    public MillraceException(Code code, @Nullable Service service, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.service = service;
    }

    public Code code() {
        return code;
    }

    /** Returns the service that is down or full, if that is why the call failed. */
    public Optional<Service> service() {
        return Optional.ofNullable(service).filter(named -> code == Code.UNAVAILABLE || code == Code.STORAGE_FULL);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
