package dev.millrace.spi.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;

/** The failures that every log reports in the same words. */
public final class LogFailures {
    private LogFailures() {}

    /** Returns the failure of a call to a log that has been closed. */
    public static MillraceException closed() {
        return Code.CLOSED.failure("the log has been closed; start Millrace again to use it");
    }

    /** Returns a back end's failure on finding that its log is no longer the one that it opened. */
    public static MillraceException replaced(String where) {
        return Code.LOG_MISMATCH.failure(
                "the log in " + where + " was dropped, replaced or cut short while Millrace was running; "
                        + "put it back, or restart Millrace to use what is there now");
    }
}
