package dev.millrace.log;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;

/** The log has an event that an append's condition rules out, so nothing of the append was written. */
public final class ConditionFailedException extends MillraceException {

    private static final long serialVersionUID = 1;

    public ConditionFailedException(String message) {
        super(Code.CONDITION_FAILED, message);
    }
}
