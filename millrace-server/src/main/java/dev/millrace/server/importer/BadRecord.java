package dev.millrace.server.importer;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import java.util.Collection;
import java.util.stream.Collectors;

/** A record that cannot be imported. The message gives cause and cure; whoever knows the line adds it. */
final class BadRecord extends MillraceException {
    private static final long serialVersionUID = 1;
    private static final int SHOWN_CHARACTERS = 40;
    private static final int SHOWN_NAMES = 20;

    BadRecord(String message) {
        super(Code.INVALID_INPUT, message);
    }

    /** Quotes the start of a name or of a cell, for a message. */
    static String quote(String text) {
        return "\"" + Spelling.shorten(text, SHOWN_CHARACTERS) + "\"";
    }

    static String quote(Collection<String> names) {
        return names.stream().limit(SHOWN_NAMES).map(BadRecord::quote).collect(Collectors.joining(", "))
                + (names.size() > SHOWN_NAMES ? ", ..." : "");
    }
}
