package dev.millrace.jq;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;

/** A jq program cannot be parsed, or names something that does not exist. */
public final class BrokenProgramException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final int line;

    BrokenProgramException(int line, String fault) {
        super(Code.INVALID_CONFIGURATION, "line " + line + " of the jq program: " + fault);
        this.line = line;
    }

    /** Returns the line of the program, counted from 1. */
    public int line() {
        return line;
    }
}
