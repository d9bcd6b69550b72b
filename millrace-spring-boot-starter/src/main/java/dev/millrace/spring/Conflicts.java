package dev.millrace.spring;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Tells the failures that mean that another write came first. */
final class Conflicts {
    private static final Set<Code> CODES =
            Set.of(Code.VERSION_CONFLICT, Code.EVENT_ID_REUSED, Code.PRECONDITION_FAILED, Code.CONDITION_FAILED);

    private Conflicts() {}

    /** Returns the code of a conflict, also of one that a future has wrapped. The application's own wrappers are its own. */
    static Optional<Code> codeOf(@Nullable Throwable failure) {
        if (failure instanceof CompletionException || failure instanceof ExecutionException) {
            return codeOf(failure.getCause());
        }
        return failure instanceof MillraceException known && CODES.contains(known.code())
                ? Optional.of(known.code())
                : Optional.empty();
    }
}
