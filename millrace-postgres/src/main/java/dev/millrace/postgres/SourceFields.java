package dev.millrace.postgres;

import dev.millrace.query.Field;
import dev.millrace.spi.source.RowShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Says which properties a source's columns give, and which fields they suggest. */
final class SourceFields {
    private static final Pattern NAME = Pattern.compile("[^.\\p{Cntrl}]+");

    private SourceFields() {}

    /** @param hasZone whether timestamps without a zone are made instants */
    static List<Field> of(SourceNode node, boolean hasZone) {
        List<Field> fields = new ArrayList<>();
        walk(
                node,
                "",
                (path, column) -> typeOf(column, hasZone).ifPresent(type -> fields.add(new Field(path, type, false))));
        return fields;
    }

    static RowShape shapeOf(SourceNode root) {
        List<String> scalars = new ArrayList<>();
        List<String> open = new ArrayList<>();
        walk(root, "", (path, column) -> (column.isScalar() ? scalars : open).add(path));
        return new RowShape(scalars, open);
    }

    private static void walk(SourceNode node, String path, BiConsumer<String, TableShape.Column> found) {
        for (TableShape.Column column : node.shown()) {
            if (NAME.matcher(column.name()).matches()) {
                found.accept(path + column.name(), column);
            }
        }
        for (SourceNode include : node.includes()) {
            if (NAME.matcher(include.property()).matches()) {
                walk(include, node.isJoinTable() ? path : path + include.property() + ".", found);
            }
        }
    }

    /** An array's type is named after its elements', and a field matches by any element. */
    private static Optional<Field.Type> typeOf(TableShape.Column column, boolean hasZone) {
        boolean isArray = column.category() == 'A';
        return Optional.ofNullable(
                switch (isArray ? column.base().substring(1) : column.base()) {
                    case "int2", "int4", "int8", "numeric", "float4", "float8" -> Field.Type.NUMBER;
                    case "bool" -> Field.Type.BOOLEAN;
                    case "text", "varchar", "bpchar", "citext", "name" -> Field.Type.TEXT;
                    case "date", "timestamptz" -> Field.Type.DATE;
                    case "timestamp" -> hasZone && !isArray ? Field.Type.DATE : Field.Type.KEYWORD;
                    case "uuid", "time", "inet" -> Field.Type.KEYWORD;
                    default -> column.category() == 'E' ? Field.Type.KEYWORD : null;
                });
    }
}
