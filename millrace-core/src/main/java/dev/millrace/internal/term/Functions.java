package dev.millrace.internal.term;

import static dev.millrace.internal.term.ValueType.BOOLEAN;
import static dev.millrace.internal.term.ValueType.INTEGER;
import static dev.millrace.internal.term.ValueType.NUMBER;
import static dev.millrace.internal.term.ValueType.TEXT;
import static dev.millrace.internal.term.ValueType.TIME;
import static java.util.Objects.requireNonNull;

import dev.millrace.spi.query.Scalars;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The functions and operators that give null if any argument is null. Each means what it does in PostgreSQL. */
final class Functions {
    private static final Map<String, Definition> CALLABLE = new TreeMap<>();
    private static final Map<String, Definition> OPERATORS = new HashMap<>();

    /**
     * @param required how many of the parameters must be given
     * @param keepsIntegers whether the result is an integer if all arguments are
     */
    record Definition(
            List<ValueType> parameters,
            int required,
            ValueType result,
            boolean keepsIntegers,
            Function<Arguments, Object> body) {}

    /** The values that a function is called with. */
    record Arguments(List<Object> values) {
        String text(int i) {
            return (String) values.get(i);
        }

        String text(int i, String unlessGiven) {
            return has(i) ? text(i) : unlessGiven;
        }

        BigDecimal number(int i) {
            var number = (BigDecimal) values.get(i);
            return number.scale() < 0 ? Scalars.canonical(number) : number;
        }

        /** Returns 0 unless it is given. */
        int whole(int i) {
            return has(i) ? Arithmetic.whole(number(i)) : 0;
        }

        Instant time(int i) {
            return (Instant) values.get(i);
        }

        boolean has(int i) {
            return i < values.size();
        }
    }

    static {
        arithmetic(OPERATORS, "+", 2, in -> in.number(0).add(in.number(1)));
        arithmetic(OPERATORS, "-", 2, in -> in.number(0).subtract(in.number(1)));
        arithmetic(OPERATORS, "*", 2, in -> in.number(0).multiply(in.number(1)));
        arithmetic(OPERATORS, "/", 2, in -> Arithmetic.divide(in.number(0), in.number(1)));
        arithmetic(OPERATORS, "%", 2, in -> Arithmetic.remainder(in.number(0), in.number(1)));
        arithmetic(OPERATORS, "NEGATE", 1, in -> in.number(0).negate());
        arithmetic(CALLABLE, "MOD", 2, in -> Arithmetic.remainder(in.number(0), in.number(1)));
        arithmetic(CALLABLE, "ABS", 1, in -> in.number(0).abs());
        define("DIV", NUMBER, List.of(NUMBER, NUMBER), 2, in -> Arithmetic.quotient(in.number(0), in.number(1)));
        define(
                "ROUND",
                NUMBER,
                List.of(NUMBER, NUMBER),
                1,
                in -> Arithmetic.round(in.number(0), in.whole(1), RoundingMode.HALF_UP));
        define(
                "TRUNC",
                NUMBER,
                List.of(NUMBER, NUMBER),
                1,
                in -> Arithmetic.round(in.number(0), in.whole(1), RoundingMode.DOWN));
        define("FLOOR", NUMBER, List.of(NUMBER), 1, in -> Arithmetic.round(in.number(0), 0, RoundingMode.FLOOR));
        define(
                "CEIL CEILING",
                NUMBER,
                List.of(NUMBER),
                1,
                in -> Arithmetic.round(in.number(0), 0, RoundingMode.CEILING));
        define(
                "SIGN",
                NUMBER,
                List.of(NUMBER),
                1,
                in -> BigDecimal.valueOf(in.number(0).signum()));

        define("LOWER", TEXT, List.of(TEXT), 1, in -> TextFunctions.lower(in.text(0)));
        define("UPPER", TEXT, List.of(TEXT), 1, in -> TextFunctions.upper(in.text(0)));
        define(
                "LENGTH CHAR_LENGTH",
                INTEGER,
                List.of(TEXT),
                1,
                in -> BigDecimal.valueOf(TextFunctions.length(in.text(0))));
        define(
                "TRIM BTRIM",
                TEXT,
                List.of(TEXT, TEXT),
                1,
                in -> TextFunctions.trimEnd(TextFunctions.trimStart(in.text(0), in.text(1, " ")), in.text(1, " ")));
        define("LTRIM", TEXT, List.of(TEXT, TEXT), 1, in -> TextFunctions.trimStart(in.text(0), in.text(1, " ")));
        define("RTRIM", TEXT, List.of(TEXT, TEXT), 1, in -> TextFunctions.trimEnd(in.text(0), in.text(1, " ")));
        define(
                "SUBSTR SUBSTRING",
                TEXT,
                List.of(TEXT, NUMBER, NUMBER),
                2,
                in -> TextFunctions.substring(
                        in.text(0), in.whole(1), in.has(2) ? in.whole(2) : 2L * Integer.MAX_VALUE));
        define("LEFT", TEXT, List.of(TEXT, NUMBER), 2, in -> TextFunctions.left(in.text(0), in.whole(1)));
        define("RIGHT", TEXT, List.of(TEXT, NUMBER), 2, in -> TextFunctions.right(in.text(0), in.whole(1)));
        define(
                "REPLACE",
                TEXT,
                List.of(TEXT, TEXT, TEXT),
                3,
                in -> TextFunctions.replace(in.text(0), in.text(1), in.text(2)));
        define(
                "STRPOS",
                INTEGER,
                List.of(TEXT, TEXT),
                2,
                in -> BigDecimal.valueOf(TextFunctions.position(in.text(0), in.text(1))));
        define(
                "SPLIT_PART",
                TEXT,
                List.of(TEXT, TEXT, NUMBER),
                3,
                in -> TextFunctions.part(in.text(0), in.text(1), in.whole(2)));
        define("STARTS_WITH", BOOLEAN, List.of(TEXT, TEXT), 2, in -> in.text(0).startsWith(in.text(1)));

        define(
                "DATE_TRUNC",
                TIME,
                List.of(TEXT, TIME, TEXT),
                2,
                in -> TimeFunctions.truncate(in.text(0), in.time(1), in.text(2, "UTC")));
        define("DATE_PART", NUMBER, List.of(TEXT, TIME), 2, in -> TimeFunctions.extract(in.text(0), in.time(1)));
        OPERATORS.put(
                "SHIFT",
                new Definition(
                        List.of(TIME, NUMBER, NUMBER),
                        3,
                        TIME,
                        false,
                        in -> TimeFunctions.shift(in.time(0), in.number(1), in.number(2))));

        cast("AS TEXT", TEXT, Casts::text);
        cast("AS NUMBER", NUMBER, Casts::number);
        cast("AS INTEGER", INTEGER, Casts::integer);
        cast("AS BOOLEAN", BOOLEAN, Casts::bool);
        cast("AS TIME", TIME, Casts::time);
    }

    private Functions() {}

    static Set<String> names() {
        return CALLABLE.keySet();
    }

    static Definition named(String name) {
        return requireNonNull(CALLABLE.getOrDefault(name, OPERATORS.get(name)));
    }

    private static void define(
            String names,
            ValueType result,
            List<ValueType> parameters,
            int required,
            Function<Arguments, Object> body) {
        Stream.of(names.split(" ", -1))
                .forEach(name -> CALLABLE.put(name, new Definition(parameters, required, result, false, body)));
    }

    private static void arithmetic(
            Map<String, Definition> table, String name, int operands, Function<Arguments, BigDecimal> body) {
        table.put(
                name,
                new Definition(
                        Collections.nCopies(operands, NUMBER),
                        operands,
                        NUMBER,
                        true,
                        body.andThen(Arithmetic::bounded)));
    }

    private static void cast(String name, ValueType result, Function<Object, Object> body) {
        OPERATORS.put(
                name,
                new Definition(
                        List.of(ValueType.UNKNOWN),
                        1,
                        result,
                        false,
                        in -> body.apply(in.values().get(0))));
    }
}
