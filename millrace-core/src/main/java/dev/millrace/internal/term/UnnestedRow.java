package dev.millrace.internal.term;

import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A document as it would be with only one object in some of its arrays, as SQL's {@code UNNEST} gives it. A path here ends with
 * a dot. Rows that come from one reading share its objects, which therefore tell them apart.
 */
public final class UnnestedRow implements QueryRow {
    /** The limit for one document. No single array has so many objects, but the product of two can reach it. */
    public static final int COMBINATIONS = 2_000_000;

    private final Schema schema;
    private final QueryRow row;
    private final FieldValues top;
    private final List<Choice> choices;

    private record Choice(String path, List<FieldValues> array, FieldValues object) {}

    private UnnestedRow(Schema schema, QueryRow row, FieldValues top, List<Choice> choices) {
        this.schema = schema;
        this.row = row;
        this.top = top;
        this.choices = choices;
    }

    /** Reads a document again, so that it can be taken apart at any of some paths. Nothing is chosen yet. */
    public static UnnestedRow of(Schema schema, QueryRow row, Set<String> paths) {
        return new UnnestedRow(schema, row, FieldValues.read(schema.fields(), row.document(), paths), List.of());
    }

    /** Returns false, cheaply, for most rows that have nothing to take apart. */
    public static boolean mayHaveArray(QueryRow row) {
        for (byte character : row.document().bytes()) {
            if (character == '[') {
                return true;
            }
        }
        return false;
    }

    /** Returns the paths on the way to some fields. */
    public static Set<String> pathsOf(Stream<Field> fields) {
        var paths = new HashSet<String>();
        fields.map(Field::name).forEach(name -> {
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                paths.add(name.substring(0, dot + 1));
            }
        });
        return paths;
    }

    public static MillraceException tooManyCombinations() {
        return QueryErrors.invalid(
                "one document's arrays combine in over 2,000,000 ways; narrow the query with WHERE, or name fewer fields");
    }

    /** Passes on each way to choose one object from each array at some paths, and returns false if the receiver stopped that. */
    public boolean forEach(Set<String> paths, Predicate<UnnestedRow> wantsMore) {
        if (count(top, paths) > COMBINATIONS) {
            throw tooManyCombinations();
        }
        return choose(paths, wantsMore);
    }

    /** Returns the row that was taken apart. */
    QueryRow whole() {
        return row;
    }

    /** Returns the objects that have been chosen at some paths. */
    List<FieldValues> chosenAt(Set<String> paths) {
        return choices.stream()
                .filter(choice -> paths.contains(choice.path))
                .map(Choice::object)
                .toList();
    }

    /** Returns the objects in this row that may hold a field's values. */
    List<FieldValues> holders(int field) {
        String name = schema.fields().get(field).name();
        var holders = new ArrayList<>(List.of(top));
        for (int i = 0; i < holders.size(); i++) {
            holders.get(i).elements().forEach((path, array) -> {
                if (name.startsWith(path)) {
                    holders.addAll(visible(array));
                }
            });
        }
        return holders;
    }

    @Override
    public String key() {
        return row.key();
    }

    @Override
    public List<Object> values(int field) {
        return holders(field).stream()
                .flatMap(object -> object.values(field).stream())
                .toList();
    }

    @Override
    public Json document() {
        return row.document();
    }

    private boolean choose(Set<String> paths, Predicate<UnnestedRow> wantsMore) {
        for (int i = -1; i < choices.size(); i++) {
            for (var array : (i < 0 ? top : choices.get(i).object).elements().entrySet()) {
                if (paths.contains(array.getKey()) && chosenIn(array.getValue()) == null) {
                    return array.getValue().stream()
                            .allMatch(object -> with(new Choice(array.getKey(), array.getValue(), object))
                                    .choose(paths, wantsMore));
                }
            }
        }
        return wantsMore.test(this);
    }

    private UnnestedRow with(Choice choice) {
        var more = new ArrayList<>(choices);
        more.add(choice);
        return new UnnestedRow(schema, row, top, more);
    }

    private double count(FieldValues object, Set<String> paths) {
        double count = 1;
        for (var array : object.elements().entrySet()) {
            if (paths.contains(array.getKey())) {
                count *= visible(array.getValue()).stream()
                        .mapToDouble(element -> count(element, paths))
                        .sum();
            }
        }
        return count;
    }

    private List<FieldValues> visible(List<FieldValues> array) {
        FieldValues chosen = chosenIn(array);
        return chosen == null ? array : List.of(chosen);
    }

    @SuppressWarnings("ReferenceEquality") // It is the very array that matters.
    private @Nullable FieldValues chosenIn(List<FieldValues> array) {
        for (Choice choice : choices) {
            if (choice.array == array) {
                return choice.object;
            }
        }
        return null;
    }
}
