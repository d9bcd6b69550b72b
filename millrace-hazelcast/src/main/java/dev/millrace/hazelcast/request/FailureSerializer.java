package dev.millrace.hazelcast.request;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.internal.util.ExceptionUtil;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.util.Optional;

/**
 * Carries a failure as its kind and its message. Hazelcast would use Java serialization, which members refuse; but it
 * needs the class of its own failures back, to know which calls to try again.
 */
final class FailureSerializer implements StreamSerializer<Throwable> {
    @Override
    public int getTypeId() {
        return MessageSerializer.TYPE + 1;
    }

    @Override
    public void write(ObjectDataOutput out, Throwable thrown) throws IOException {
        // Hazelcast wraps what a serializer throws, such as the refusal of a newer format.
        Throwable failure = thrown.getCause() instanceof MillraceException cause ? cause : thrown;
        out.writeString(
                failure instanceof MillraceException known ? known.code().name() : null);
        out.writeString(failure.getClass().getName());
        out.writeString(failure.getMessage());
        out.writeBoolean(failure instanceof RetryableException);
    }

    @Override
    public Throwable read(ObjectDataInput in) throws IOException {
        String code = in.readString();
        String type = in.readString();
        String message = String.valueOf(in.readString());
        boolean isRetryable = in.readBoolean();
        if (code != null) {
            return new MillraceException(Code.valueOf(code), message);
        }
        return rebuild(type, message)
                .orElseGet(() -> isRetryable
                        ? new RetryableHazelcastException(type + ": " + message)
                        : new HazelcastException(type + ": " + message));
    }

    private static Optional<Throwable> rebuild(String type, String message) {
        if (!type.startsWith("com.hazelcast.") && !type.startsWith("java.lang.")) {
            return Optional.empty();
        }
        try {
            Class<?> found = Class.forName(type, false, HazelcastException.class.getClassLoader());
            // Another member's errors, such as running out of memory, are not this one's.
            return Optional.ofNullable(ExceptionUtil.tryCreateExceptionWithMessageAndCause(
                    found.asSubclass(Exception.class), message, null));
        } catch (ClassNotFoundException | ClassCastException e) {
            return Optional.empty();
        }
    }
}
