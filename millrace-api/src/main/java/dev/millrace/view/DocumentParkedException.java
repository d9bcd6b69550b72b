package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;

/** A key has no document because its fold failed on an event. */
public final class DocumentParkedException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    public DocumentParkedException(Problem problem) {
        super(
                Code.DOCUMENT_PARKED,
                "key " + problem.key() + " is parked at event " + problem.version() + " of stream " + problem.stream()
                        + ": " + problem.message() + "; fix the fold and raise the view's version");
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
