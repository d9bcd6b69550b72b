package dev.millrace.internal.term;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the terms that call a function or an operator. It checks the arguments' types, and works out at once what needs no row,
 * so that {@code placed > now() - INTERVAL '1 day'} can use an index.
 */
public final class Calls {
    private static final int LONGEST_FOLDED_TEXT = 100_000;

    /** The functions that take any number of arguments, and do not give null just because one is null. */
    private static final List<String> LENIENT = List.of("COALESCE", "NULLIF", "GREATEST", "LEAST", "CONCAT");

    private final String place;

    /** Takes the words by which messages say where the call stands. */
    public Calls(String place) {
        this.place = place;
    }

    /** Returns the names of the functions that SQL may call, other than aggregates. */
    public static List<String> functions() {
        return Stream.concat(LENIENT.stream(), Functions.names().stream()).toList();
    }

    public Term call(String name, List<Term> given) {
        Term.Call call = switch (name) {
            case "AND", "OR", "NOT", "IS TRUE", "IS FALSE" ->
                new Term.Call(name, all(given, ValueType.BOOLEAN), ValueType.BOOLEAN);
            case "IS NULL" -> new Term.Call(name, List.of(settled(given.get(0))), ValueType.BOOLEAN);
            case "=", "!=", "<", "<=", ">", ">=", "IS DISTINCT FROM", "BETWEEN", "IN" ->
                new Term.Call(name, unified(given), ValueType.BOOLEAN);
            case "LIKE", "ILIKE" -> new Term.Call(name, all(given, ValueType.TEXT), ValueType.BOOLEAN);
            case "COALESCE", "GREATEST", "LEAST", "NULLIF" -> choice(name, given);
            case "CASE", "CASE OF" -> branches(name, given);
            case "||", "CONCAT" -> joined(name, given);
            case "AS TEXT", "AS NUMBER", "AS INTEGER", "AS BOOLEAN", "AS TIME" -> cast(name, given.get(0));
            default -> function(name, given);
        };
        return folded(call);
    }

    /** Returns a term as one of a type. Only a constant of unknown type is converted. */
    public Term as(ValueType type, Term term) {
        if (term instanceof Term.Constant constant && constant.type() == ValueType.UNKNOWN) {
            Object given = constant.value();
            if (given instanceof List) {
                throw invalid("is given a list; pass one value, since only IN takes several");
            }
            Object value = given == null ? null : Scalars.read(type.fieldType(), given.toString());
            if (given != null && value == null) {
                throw invalid("needs " + (type == ValueType.TIME ? Times.FORMS : type.noun())
                        + ", and is given a string that is none; the values are of different types");
            }
            return new Term.Constant(value, given != null && type.isNumber() ? ValueType.NUMBER : type);
        }
        if (term.type().fieldType() != type.fieldType()) {
            throw invalid("needs " + type.noun() + " where it is given "
                    + term.type().noun() + "; the values are of different types, so convert one with CAST");
        }
        return term;
    }

    /** Reads a constant of unknown type as a string. */
    public Term settled(Term term) {
        return term.type() == ValueType.UNKNOWN ? as(ValueType.TEXT, term) : term;
    }

    private List<Term> all(List<Term> terms, ValueType type) {
        return terms.stream().map(term -> as(type, term)).toList();
    }

    private List<Term> unified(List<Term> terms) {
        return all(
                terms,
                terms.stream()
                        .map(Term::type)
                        .filter(type -> type != ValueType.UNKNOWN)
                        .findFirst()
                        .orElse(ValueType.TEXT));
    }

    private static ValueType widest(List<Term> unified) {
        return unified.stream().anyMatch(term -> term.type() == ValueType.NUMBER)
                ? ValueType.NUMBER
                : unified.get(0).type();
    }

    private Term.Call choice(String name, List<Term> given) {
        checkCount(given, name.equals("NULLIF") ? 2 : 1, name.equals("NULLIF") ? 2 : Integer.MAX_VALUE);
        List<Term> arguments = unified(given);
        return new Term.Call(name, arguments, widest(arguments));
    }

    /** The arguments are the subject of a {@code CASE OF}, then each test and its result, and then the result of {@code ELSE}. */
    private Term.Call branches(String name, List<Term> given) {
        int first = name.equals("CASE") ? 0 : 1;
        IntPredicate isResult = i -> i == given.size() - 1 || (i >= first && (i - first) % 2 == 1);
        Map<Boolean, List<Term>> parts = IntStream.range(0, given.size())
                .boxed()
                .collect(
                        Collectors.partitioningBy(isResult::test, Collectors.mapping(given::get, Collectors.toList())));
        List<Term> tests = requireNonNull(parts.get(false));
        List<Term> results = unified(requireNonNull(parts.get(true)));
        Iterator<Term> nextTest = (first == 0 ? all(tests, ValueType.BOOLEAN) : unified(tests)).iterator();
        Iterator<Term> nextResult = results.iterator();
        return new Term.Call(
                name,
                IntStream.range(0, given.size())
                        .mapToObj(i -> isResult.test(i) ? nextResult.next() : nextTest.next())
                        .toList(),
                widest(results));
    }

    private Term.Call joined(String name, List<Term> given) {
        checkCount(given, 1, Integer.MAX_VALUE);
        return new Term.Call(name, given.stream().map(this::settled).toList(), ValueType.TEXT);
    }

    private Term.Call cast(String name, Term given) {
        ValueType to = ValueType.valueOf(name.substring("AS ".length()));
        Term from = settled(given);
        boolean isDefined = from.type() == ValueType.TEXT
                || to == ValueType.TEXT
                || from.type().fieldType() == to.fieldType()
                || (from.type() == ValueType.BOOLEAN && to == ValueType.INTEGER);
        if (!isDefined) {
            throw invalid("cannot make " + to.noun() + " of " + from.type().noun() + "; use CASE or extract");
        }
        return new Term.Call(name, List.of(from), to);
    }

    private Term.Call function(String name, List<Term> given) {
        Functions.Definition definition = Functions.named(name);
        List<ValueType> parameters = definition.parameters();
        checkCount(given, definition.required(), parameters.size());
        List<Term> arguments = IntStream.range(0, given.size())
                .mapToObj(i -> as(parameters.get(i), given.get(i)))
                .toList();
        ValueType type = definition.keepsIntegers() ? widest(arguments) : definition.result();
        return new Term.Call(name.equals("/") && type == ValueType.INTEGER ? "DIV" : name, arguments, type);
    }

    private void checkCount(List<Term> given, int least, int most) {
        if (given.size() < least || given.size() > most) {
            String wanted = least == most
                    ? "" + least
                    : most == Integer.MAX_VALUE ? "at least " + least : least + " or " + most;
            throw invalid("has the wrong number of arguments; give " + wanted);
        }
    }

    private static Term folded(Term.Call call) {
        List<Term> inputs = call.arguments().stream()
                .filter(term -> !(term instanceof Term.Constant))
                .toList();
        if (inputs.isEmpty()) {
            Object value = new Evaluator(call, List.of()).apply(List.of());
            return value instanceof String text && text.length() > LONGEST_FOLDED_TEXT
                    ? call
                    : new Term.Constant(value, call.type());
        }
        // A trial refuses a wrong unit or pattern even if there is no row.
        if (inputs.size() == 1
                && inputs.get(0).type() == ValueType.TIME
                && call.name().startsWith("DATE_")) {
            new Evaluator(call, inputs).apply(List.of(Instant.EPOCH));
        } else if (inputs.equals(call.arguments().subList(0, 1)) && call.name().endsWith("LIKE")) {
            new Evaluator(call, inputs).apply(List.of(""));
        }
        return call;
    }

    private MillraceException invalid(String fault) {
        return QueryErrors.invalid(place + " " + fault);
    }
}
