package dev.millrace.internal.definition;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.query.Field;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/** The rules for declared fields. Names are distinct, valid as {@linkplain Names#checkId ids} are, and have no empty step. */
public final class FieldLists {
    private static final int QUOTED_CHARACTERS = 80;

    private FieldLists() {}

    public static List<Field> plus(List<Field> fields, Field added) {
        return checked(Stream.concat(fields.stream(), Stream.of(added)).toList());
    }

    /** Returns a copy of the fields, or throws {@code invalid_configuration}. */
    public static List<Field> checked(List<Field> fields) {
        var names = new HashSet<String>();
        for (Field field : fields) {
            checkName(field.name());
            if (!names.add(field.name())) {
                throw badField(field.name(), "is declared twice; keep one declaration");
            }
        }
        return List.copyOf(fields);
    }

    private static void checkName(String name) {
        try {
            Names.checkId("name of a field", name);
        } catch (MillraceException e) {
            throw Code.INVALID_CONFIGURATION.failure(e.getMessage());
        }
        if (name.equals(Field.KEY)) {
            throw badField(name, "is the document's key, which queries can always name; leave it out");
        }
        if (name.startsWith(".") || name.endsWith(".") || name.contains("..")) {
            throw badField(name, "has an empty step; write a path as a.b");
        }
    }

    private static MillraceException badField(String name, String fault) {
        return Code.INVALID_CONFIGURATION.failure(
                "the field \"" + Spelling.shorten(name, QUOTED_CHARACTERS) + "\" " + fault);
    }
}
