package dev.millrace.internal.term;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.spi.query.LikePattern;
import dev.millrace.spi.query.ValueOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes a term from one value, or null, for each of its inputs. It belongs to the read that made it, and throws once that has
 * been abandoned or is out of time or memory. For one thread at a time.
 */
public final class Evaluator {
    private static final int CHARACTERS_A_STEP = 16;

    private final ReadScope scope = ReadScope.current();
    private final RowMemory memory = new RowMemory();
    private final List<? extends Term> inputs;
    private final Step root;
    private List<? extends @Nullable Object> given = List.of();

    private interface Step {
        @Nullable
        Object get();
    }

    /** Takes a term and its inputs: the terms whose values will be given; among them all that is neither a constant nor a call */
    public Evaluator(Term term, List<? extends Term> inputs) {
        this.inputs = inputs;
        this.root = compile(term);
    }

    public @Nullable Object apply(List<? extends @Nullable Object> values) {
        given = values;
        try {
            return root.get();
        } finally {
            memory.release();
        }
    }

    private Step compile(Term term) {
        if (term instanceof Term.Constant constant) {
            return constant::value;
        }
        int input = inputs.indexOf(term);
        if (input >= 0) {
            return () -> counted(given.get(input));
        }
        var arguments = new ArrayList<Step>();
        for (Term argument : term.arguments()) {
            arguments.add(compile(argument));
        }
        Step call = call((Term.Call) term, arguments);
        return () -> {
            Object value = call.get();
            memory.hold(value);
            return counted(value);
        };
    }

    private Step call(Term.Call call, List<Step> arguments) {
        Step first = arguments.get(0);
        String name = call.name();
        return switch (name) {
            case "AND" -> () -> decide(arguments, false);
            case "OR" -> () -> decide(arguments, true);
            case "NOT" -> () -> first.get() instanceof Boolean holds ? !holds : null;
            case "IS NULL" -> () -> first.get() == null;
            case "IS TRUE" -> () -> Boolean.TRUE.equals(first.get());
            case "IS FALSE" -> () -> Boolean.FALSE.equals(first.get());
            case "IS DISTINCT FROM" ->
                () -> ValueOrder.NULLS_LAST.compare(
                                first.get(), arguments.get(1).get())
                        != 0;
            case "=", "!=", "<", "<=", ">", ">=" ->
                () -> compare(first.get(), name, arguments.get(1).get());
            case "BETWEEN" -> () -> between(first.get(), arguments);
            case "IN" -> in(call.arguments(), arguments);
            case "LIKE" -> like(arguments, UnaryOperator.identity());
            case "ILIKE" -> like(arguments, TextFunctions::lower);
            case "CASE" -> () -> branch(true, arguments, 0);
            case "CASE OF" -> () -> branch(first.get(), arguments, 1);
            case "COALESCE" -> () -> firstValue(arguments);
            case "NULLIF" -> () -> unless(first.get(), arguments.get(1).get());
            case "GREATEST" -> () -> extreme(arguments, ">");
            case "LEAST" -> () -> extreme(arguments, "<");
            case "||" -> () -> concatenate(arguments, true);
            case "CONCAT" -> () -> concatenate(arguments, false);
            default -> strict(Functions.named(name), arguments);
        };
    }

    private @Nullable Object counted(@Nullable Object value) {
        scope.worked(1
                + (value instanceof String text
                                ? text.length()
                                : value instanceof BigDecimal number ? number.precision() : 0)
                        / CHARACTERS_A_STEP);
        return value;
    }

    private static Step strict(Functions.Definition function, List<Step> arguments) {
        return () -> {
            var values = new ArrayList<Object>(arguments.size());
            for (Step argument : arguments) {
                Object value = argument.get();
                if (value == null) {
                    return null;
                }
                values.add(value);
            }
            return function.body().apply(new Functions.Arguments(values));
        };
    }

    /** Stops at the first operand with the value that decides, so that it can guard those after it. */
    private static @Nullable Boolean decide(List<Step> operands, boolean deciding) {
        boolean isUnknown = false;
        for (Step operand : operands) {
            Object value = operand.get();
            if (value instanceof Boolean holds && holds == deciding) {
                return deciding;
            }
            isUnknown |= value == null;
        }
        return isUnknown ? null : !deciding;
    }

    private static @Nullable Boolean compare(@Nullable Object left, String operator, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        int order = ValueOrder.compare(left, right);
        return operator.equals("!=") ? order != 0 : operator.indexOf(order < 0 ? '<' : order > 0 ? '>' : '=') >= 0;
    }

    private static boolean holds(@Nullable Object left, String operator, @Nullable Object right) {
        return Boolean.TRUE.equals(compare(left, operator, right));
    }

    private static @Nullable Boolean between(@Nullable Object value, List<Step> arguments) {
        return decide(
                List.of(
                        () -> compare(value, ">=", arguments.get(1).get()),
                        () -> compare(value, "<=", arguments.get(2).get())),
                false);
    }

    private static Step in(List<Term> terms, List<Step> arguments) {
        Set<Object> constants = ValueOrder.distinct(List.of());
        var others = new ArrayList<Step>();
        for (int i = 1; i < terms.size(); i++) {
            if (terms.get(i) instanceof Term.Constant constant && constant.value() != null) {
                constants.add(constant.value());
            } else {
                others.add(arguments.get(i));
            }
        }
        return () -> {
            Object value = arguments.get(0).get();
            var tests = new ArrayList<Step>();
            if (!constants.isEmpty()) {
                tests.add(() -> value == null ? null : constants.contains(value));
            }
            others.forEach(other -> tests.add(() -> compare(value, "=", other.get())));
            return decide(tests, true);
        };
    }

    private Step like(List<Step> arguments, UnaryOperator<String> fold) {
        var latest = new HashMap<List<String>, LikePattern>();
        return () -> {
            if (!(arguments.get(0).get() instanceof String text
                    && arguments.get(1).get() instanceof String pattern
                    && arguments.get(2).get() instanceof String escape)) {
                return null;
            }
            if (latest.size() > 1) {
                latest.clear();
            }
            return latest.computeIfAbsent(
                            List.of(pattern, escape),
                            any -> new LikePattern(
                                    fold.apply(
                                            LikePattern.given(pattern, escape).format('%', '_')),
                                    LikePattern.ESCAPE))
                    .matches(fold.apply(text), characters -> scope.worked(1 + characters / CHARACTERS_A_STEP));
        };
    }

    private static @Nullable Object branch(@Nullable Object subject, List<Step> arguments, int firstTest) {
        int test = firstTest;
        while (test < arguments.size() - 1
                && !holds(subject, "=", arguments.get(test).get())) {
            test += 2;
        }
        return arguments.get(Math.min(test + 1, arguments.size() - 1)).get();
    }

    private static @Nullable Object firstValue(List<Step> arguments) {
        Object value = null;
        for (int i = 0; value == null && i < arguments.size(); i++) {
            value = arguments.get(i).get();
        }
        return value;
    }

    private static @Nullable Object unless(@Nullable Object value, @Nullable Object excluded) {
        return holds(value, "=", excluded) ? null : value;
    }

    private static @Nullable Object extreme(List<Step> arguments, String beyond) {
        Object extreme = null;
        for (Step argument : arguments) {
            Object value = argument.get();
            if (extreme == null || holds(value, beyond, extreme)) {
                extreme = value;
            }
        }
        return extreme;
    }

    /** @param isOperator true for {@code ||}; {@code concat} skips nulls, and writes a boolean as one letter */
    private static @Nullable String concatenate(List<Step> parts, boolean isOperator) {
        var whole = new StringBuilder();
        for (Step part : parts) {
            Object value = part.get();
            if (value != null) {
                String text = Casts.text(value);
                TextFunctions.checkLength((long) whole.length() + text.length());
                whole.append(text, 0, value instanceof Boolean && !isOperator ? 1 : text.length());
            } else if (isOperator) {
                return null;
            }
        }
        return whole.toString();
    }
}
