package dev.millrace.server.importer.parse;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import java.util.Collection;
import java.util.stream.Collectors;

/** A record that cannot be imported. The message gives cause and cure; a caller adds the line with {@link #at}. */
public final class BadRecord extends MillraceException {
    private static final long serialVersionUID = 1;
    private static final int SHOWN_CHARACTERS = 40;
    private static final int SHOWN_NAMES = 20;

    public BadRecord(String message) {
        super(Code.INVALID_INPUT, message);
    }

    /** Adds the position of a record to a failure. Its number helps where many share a line. */
    public static MillraceException at(long line, long number, MillraceException failure) {
        String place = "line " + line + (number > line ? ", record " + number : "");
        return new MillraceException(failure.code(), place + ": " + failure.getMessage(), failure);
    }

    /** Quotes the start of a name or of a cell, for a message. */
    public static String quote(String text) {
        return "\"" + Spelling.shorten(text, SHOWN_CHARACTERS) + "\"";
    }

    public static String quote(Collection<String> names) {
        return names.stream().limit(SHOWN_NAMES).map(BadRecord::quote).collect(Collectors.joining(", "))
                + (names.size() > SHOWN_NAMES ? ", ..." : "");
    }
}
