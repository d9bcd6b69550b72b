package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream was not at the expected version, so nothing of the append was written. */
public final class VersionConflictException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final transient StreamId stream;
    private final transient Expected expected;
    private final transient @Nullable Version actual;

    public VersionConflictException(StreamId stream, Expected expected, @Nullable Version actual) {
        this(
                stream,
                expected,
                actual,
                (actual == null ? "does not exist" : "is at version " + actual) + ", but the append expected "
                        + expected + "; read the stream again and decide anew");
    }

    /** Takes in {@code fault} what the message says after the stream's id. */
    public VersionConflictException(StreamId stream, Expected expected, @Nullable Version actual, String fault) {
        super(Code.VERSION_CONFLICT, "stream " + stream + " " + fault);
        this.stream = stream;
        this.expected = expected;
        this.actual = actual;
    }

    public StreamId stream() {
        return stream;
    }

    public Expected expected() {
        return expected;
    }

    /** Returns the stream's last version, or nothing if it has no event. */
    public Optional<Version> actual() {
        return Optional.ofNullable(actual);
    }
}
