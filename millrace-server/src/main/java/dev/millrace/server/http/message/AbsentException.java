package dev.millrace.server.http.message;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;

/** A {@code not_found} for which Java returns nothing: the log, view or collection is there, and lacks what was asked for. */
public final class AbsentException extends MillraceException {
    private static final long serialVersionUID = 1;

    public AbsentException(String detail) {
        super(Code.NOT_FOUND, detail);
    }

    public static AbsentException stream(String stream) {
        return new AbsentException("there is no stream " + stream + "; an append creates it");
    }

    public static AbsentException document(String view, String key) {
        return new AbsentException(
                "view " + view + " has no document " + key + "; if its events are recent, read with after=head");
    }

    public static AbsentException pastDocument(String view, String key) {
        return new AbsentException(
                "view " + view + " had no document " + key + " then; it came later, or had been deleted");
    }

    public static AbsentException entry(String collection, String key) {
        return new AbsentException(
                "collection " + collection + " has no document " + key + ", or it has expired; a put creates it");
    }
}
