package dev.millrace.query;

import dev.millrace.failure.Code;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * A field that {@link Where} has named, which makes conditions on it. An array matches by any element.
 *
 * @param <T> the class of its values
 */
public sealed class Operand<T> permits TextOperand {
    private final String name;

    Operand(String field) {
        this.name = '"' + field.replace("\"", "\"\"") + '"';
    }

    public Where is(T value) {
        return test("= ?", value);
    }

    /** Holds if the field has a value, and none is this one. */
    public Where isNot(T value) {
        return test("<> ?", value);
    }

    public Where lessThan(T value) {
        return test("< ?", value);
    }

    public Where atMost(T value) {
        return test("<= ?", value);
    }

    public Where greaterThan(T value) {
        return test("> ?", value);
    }

    public Where atLeast(T value) {
        return test(">= ?", value);
    }

    /** Includes both bounds. */
    public Where between(T lowest, T highest) {
        return test("BETWEEN ? AND ?", lowest, highest);
    }

    public Where in(Collection<? extends T> values) {
        return test("IN (?)", new ArrayList<>(values));
    }

    public Where notIn(Collection<? extends T> values) {
        return test("NOT IN (?)", new ArrayList<>(values));
    }

    public Where isNull() {
        return test("IS NULL");
    }

    public Where isNotNull() {
        return test("IS NOT NULL");
    }

    final Where test(String test, Object... values) {
        List<Object> parameters = Arrays.asList(values);
        if (parameters.contains(null)) {
            throw Code.INVALID_QUERY.failure(
                    "the field " + name + " is compared with null, which matches nothing; use isNull or isNotNull");
        }
        return new Where(name + " " + test, parameters, "");
    }
}
