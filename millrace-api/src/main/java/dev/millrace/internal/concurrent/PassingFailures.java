package dev.millrace.internal.concurrent;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.EnumSet;
import java.util.Set;

/** The failures after which a live query goes on, in a member and in a client alike. */
public final class PassingFailures {
    /** Those that end by themselves, or that an operator ends. The others would come again at each try. */
    private static final Set<Code> CODES = EnumSet.of(
            Code.NOT_CAUGHT_UP,
            Code.UNAVAILABLE,
            Code.INDEX_MISSING,
            Code.OVERLOADED,
            Code.STORAGE_FULL,
            Code.UNKNOWN_POSITION,
            Code.LOG_MISMATCH);

    private PassingFailures() {}

    public static boolean includes(Throwable failure) {
        return failure instanceof MillraceException known && CODES.contains(known.code());
    }
}
