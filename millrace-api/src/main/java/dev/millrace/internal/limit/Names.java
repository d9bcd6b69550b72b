package dev.millrace.internal.limit;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for the ids that users choose and for the names of what they declare. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,47}");

    private Names() {}

    /**
     * Returns a stream id, key, event id or type if it is valid.
     *
     * @param what what the id is, for the message
     */
    public static String checkId(String what, @Nullable String id) {
        if (id == null) {
            throw invalidId(what, "is null");
        }
        String fault = faultOf(id);
        if (fault != null) {
            throw invalidId(what, fault);
        }
        return id;
    }

    public static boolean isId(String id) {
        return faultOf(id) == null;
    }

    /**
     * Returns the name of a deployment, site, view, collection or consumer if it is valid. A name never holds a dot,
     * so dots can join names without ambiguity.
     */
    public static String checkName(String what, String name) {
        if (!isName(name)) {
            throw Code.INVALID_CONFIGURATION.failure("\"" + name + "\" cannot name a " + what
                    + "; use 1 to 48 letters, digits, _ and -, and begin with a letter");
        }
        return name;
    }

    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    private static @Nullable String faultOf(String id) {
        if (id.isEmpty() || id.equals(".") || id.equals("..")) {
            return "is empty, \".\" or \"..\"";
        }
        int bytes = 0;
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if (Character.isISOControl(c)) {
                return String.format(Locale.ROOT, "has the control character U+%04X", (int) c);
            }
            if (!Character.isSurrogate(c)) {
                bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
            } else if (++i < id.length() && Character.isSurrogatePair(c, id.charAt(i))) {
                bytes += 4;
            } else {
                return "has half of a surrogate pair";
            }
        }
        return bytes > Limits.ID_BYTES ? "has " + bytes + " bytes" : null;
    }

    private static MillraceException invalidId(String what, String fault) {
        return Code.INVALID_INPUT.failure("the " + what + " " + fault + "; use 1 to " + Limits.ID_BYTES
                + " bytes of UTF-8 text without control characters");
    }
}
