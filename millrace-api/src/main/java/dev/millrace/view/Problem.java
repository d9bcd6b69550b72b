package dev.millrace.view;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import org.jspecify.annotations.Nullable;

/**
 * An event or document that could not be processed.
 *
 * @param key null if the event's key could not be worked out
 */
public record Problem(@Nullable String key, StreamId stream, Version version, String message) {
    private static final int MESSAGE_CHARACTERS = 1_000;

    /** Puts what an application's code threw into a few words. */
    public static String describe(Throwable failure) {
        if (failure instanceof StackOverflowError) {
            return "it recursed too deeply";
        }
        String message = failure instanceof MillraceException known ? known.getMessage() : failure.toString();
        return Spelling.shorten(message, MESSAGE_CHARACTERS);
    }
}
