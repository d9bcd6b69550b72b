package dev.millrace.server.config;

import dev.millrace.query.Field;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** The {@code fields} and {@code indexes} of a view or a collection. */
final class Fields {
    private static final List<String> TYPES =
            Arrays.stream(Field.Type.values()).map(Fields::nameOf).toList();

    private Fields() {}

    /** Adds each declared field to a definition. */
    static <D> D declare(Section section, D definition, BiFunction<D, Field, D> add) {
        Map<String, Setting> fields =
                section.find("fields").map(Setting::members).orElse(Map.of());
        Set<String> indexed = new HashSet<>();
        for (Setting index : section.items("indexes")) {
            if (fields.isEmpty()) {
                throw index.refuse("only a declared field can be indexed; add it to fields");
            }
            indexed.add(index.choice(List.copyOf(fields.keySet())));
        }
        D declared = definition;
        for (Map.Entry<String, Setting> field : fields.entrySet()) {
            var type = Field.Type.valueOf(field.getValue().choice(TYPES).toUpperCase(Locale.ROOT));
            D before = declared;
            declared = field.getValue()
                    .blame(() -> add.apply(before, new Field(field.getKey(), type, indexed.contains(field.getKey()))));
        }
        return declared;
    }

    static String nameOf(Field.Type type) {
        return type.name().toLowerCase(Locale.ROOT);
    }
}
