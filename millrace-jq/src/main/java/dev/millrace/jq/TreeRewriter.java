package dev.millrace.jq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.millrace.internal.limit.Spelling;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Version;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.JsonQueryFunction;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParser;
import net.thisptr.jackson.jq.internal.javacc.ParseException;
import net.thisptr.jackson.jq.internal.javacc.Token;
import net.thisptr.jackson.jq.internal.misc.Pair;
import net.thisptr.jackson.jq.internal.tree.binaryop.SimpleBinaryOperatorExpression;
import org.jspecify.annotations.Nullable;

/**
 * The one class that reaches into jackson-jq's internals, and so the one to check when that is upgraded.
 * {@code JacksonJqNodesTest} fails if a node type or a field has changed.
 *
 * <p>It walks the parsed tree once. On the way it refuses unknown names, swaps the nodes that are inexact or unbounded
 * for this package's own, and wraps every expression in {@link Metered}. The walk is by reflection because the tree's
 * fields are private, and a node that it has no rule for still has all of its children rewritten.
 */
final class TreeRewriter {
    static final Version VERSION = Versions.JQ_1_7;

    private static final int LONGEST_PROGRAM = 100_000;
    private static final Set<String> IMPURE = Set.of(
            "now", "localtime", "strflocaltime", "env", "$ENV", "input", "inputs", "input_filename", "debug", "stderr");

    private final SourceRewriter source;

    private TreeRewriter(SourceRewriter source) {
        this.source = source;
    }

    /** Compiles a program in which these parameters exist: variables with their {@code $}, functions without. */
    static Expression compile(String text, List<String> parameters) {
        if (text.isBlank() || text.length() > LONGEST_PROGRAM) {
            throw new BrokenProgramException(1, "a program has 1 to 100,000 characters");
        }
        var source = new SourceRewriter(text);
        try {
            return new TreeRewriter(source)
                    .expression(ExpressionParser.compile(source.text(), VERSION), withParameters(Set.of(), parameters));
        } catch (JsonQueryException e) {
            throw syntaxError(requireNonNull(e.getCause()));
        } catch (StackOverflowError e) {
            throw new BrokenProgramException(1, "it is nested too deeply; split it up with def");
        }
    }

    static Function function(String name, List<String> parameters, String body) {
        return new JsonQueryFunction(name, parameters, compile(body, parameters), Scope.newEmptyScope());
    }

    private static BrokenProgramException syntaxError(Throwable cause) {
        if (cause instanceof ParseException parse && parse.currentToken != null) {
            Token found = parse.currentToken.next;
            // The parentheses and numbers that were put in mean nothing to the author.
            String what = found.image.isEmpty()
                    ? "the program ends too soon"
                    : found.image.matches("\\d+")
                            ? "a number cannot stand here"
                            : found.image.equals(")")
                                    ? "something is missing or not closed"
                                    : "\"" + found.image + "\" cannot stand here";
            return new BrokenProgramException(
                    found.image.isEmpty() ? parse.currentToken.endLine : found.beginLine,
                    "syntax error: " + what + "; check the brackets and pipes, and that each if has a then and an end");
        }
        String message = String.valueOf(cause.getMessage());
        Matcher line = Pattern.compile("at line (\\d+)").matcher(message);
        return line.find()
                ? new BrokenProgramException(
                        Integer.parseInt(line.group(1)),
                        "syntax error: a character cannot stand here; strings take double quotes, and a backslash in one is doubled")
                : new BrokenProgramException(
                        1, "syntax error: an \"as\" or a \"label\" must be followed by | and more");
    }

    private Expression expression(Object node, Set<String> names) {
        return new Metered(replacement((Expression) node, names));
    }

    private Expression replacement(Expression node, Set<String> names) {
        if (node instanceof SimpleBinaryOperatorExpression) {
            return ControlFlow.binary(
                    Operators.named(text(node, "image")), child(node, "lhs", names), child(node, "rhs", names));
        }
        if (node.getClass().getSimpleName().endsWith("Assignment")) {
            return Assignments.of(text(node, "image"), child(node, "lhs", names), child(node, "rhs", names));
        }
        return switch (node.getClass().getSimpleName()) {
            case "LongLiteral" -> ControlFlow.constant(source.number(((JsonNode) get(node, "value")).intValue()));
            case "NegativeExpression" ->
                ControlFlow.binary(
                        Operators::subtract, ControlFlow.constant(LongNode.valueOf(0)), child(node, "value", names));
            case "ArrayConstruction" -> find(node, "q") == null ? node : ControlFlow.collect(child(node, "q", names));
            case "TryCatch", "Question" ->
                ControlFlow.attempt(
                        child(node, "tryExpr", names),
                        find(node, "catchExpr") == null ? null : child(node, "catchExpr", names));
            case "FunctionCall" -> call(node, names);
            case "FormattingFilter" -> builtin("@" + text(node, "name"), List.of(), names);
            case "SemicolonOperator" -> ControlFlow.scoped(adapt(node, new HashSet<>(names)));
            case "PipedQuery" -> adapt(node, new HashSet<>(names));
            case "ReduceExpression" -> loop(node, names, "reduceExpr");
            case "ForeachExpression" -> loop(node, names, "updateExpr", "extractExpr");
            case "StringInterpolation" -> interpolation(node, names);
            case "TopLevelExpression" ->
                throw source.refuse("import", "a view's program cannot use modules; define functions with def");
            default -> adapt(node, names);
        };
    }

    /** Rewrites a node in place. One that declares a name adds it to the set, for the nodes that follow it. */
    private <T> T adapt(T node, Set<String> names) {
        switch (node.getClass().getSimpleName()) {
            case "VariableAccess", "VariableKeyFieldConstruction" -> require("$" + qualifiedName(node), names);
            case "BreakExpression" -> require("label $" + text(node, "name"), names);
            case "LabelPipeComponent" -> names.add("label $" + text(node, "name"));
            case "ValueMatcher" -> names.add("$" + text(node, "name"));
            case "AssignPipeComponent" -> adaptFields(node, names, "expr", "matcher");
            case "FieldMatcher" -> {
                if ((Boolean) get(node, "dollar")) {
                    names.add("$" + ((JsonNode) get(get(node, "name"), "value")).textValue());
                    adaptFields(node, names, "matcher");
                } else {
                    adaptFields(node, names, "name", "matcher");
                }
            }
            case "FunctionDefinition" -> {
                List<String> parameters =
                        list(node, "args").stream().map(String::valueOf).toList();
                names.add(text(node, "fname") + "/" + parameters.size());
                adaptFields(node, withParameters(names, parameters), "body");
            }
            default -> adaptFields(node, names, fields(node).map(Field::getName).toArray(String[]::new));
        }
        return node;
    }

    private void adaptFields(Object node, Set<String> names, String... fields) {
        for (String field : fields) {
            Object value = find(node, field);
            if (value != null) {
                set(node, field, part(value, names));
            }
        }
    }

    private Object part(Object value, Set<String> names) {
        if (value instanceof Expression) {
            return expression(value, names);
        }
        if (value instanceof List<?> list) {
            return new ArrayList<>(list.stream().map(item -> part(item, names)).toList());
        }
        if (value instanceof Pair<?, ?> pair) {
            return Pair.of(part(pair._1, names), part(pair._2, names));
        }
        return value.getClass().getPackageName().contains(".internal.tree") ? adapt(value, names) : value;
    }

    private Expression loop(Expression node, Set<String> names, String... bodies) {
        adaptFields(node, names, "iterExpr", "initExpr");
        Set<String> inner = new HashSet<>(names);
        adaptFields(node, inner, "matcher");
        adaptFields(node, inner, bodies);
        return node;
    }

    private Expression interpolation(Expression node, Set<String> names) {
        adapt(node, names);
        if (find(node, "formatter") == null) {
            set(node, "formatter", new Metered(builtin("tostring", List.of(), names)));
        }
        return node;
    }

    private Expression call(Expression node, Set<String> names) {
        String name = qualifiedName(node);
        if (names.contains(name + "/" + list(node, "args").size())) {
            return adapt(node, names);
        }
        return builtin(
                name,
                list(node, "args").stream()
                        .map(argument -> expression(argument, names))
                        .toList(),
                names);
    }

    private Expression builtin(String name, List<Expression> arguments, Set<String> names) {
        String signature = name + "/" + arguments.size();
        if (!Builtins.has(signature)) {
            throw unknown(
                    "function",
                    name,
                    signature,
                    Stream.concat(names.stream().sorted(), Builtins.signatures().stream())
                            .filter(known -> known.matches("[^_].*/\\d+")));
        }
        return (scope, in, path, output, requirePath) ->
                Builtins.get(signature).apply(scope, arguments, in, path, output, VERSION);
    }

    private void require(String name, Set<String> names) {
        if (!names.contains(name)) {
            throw unknown(
                    "name",
                    name.substring(name.indexOf('$')),
                    name,
                    names.stream().filter(known -> known.contains("$")).sorted());
        }
    }

    private BrokenProgramException unknown(String kind, String token, String name, Stream<String> known) {
        return source.refuse(
                token,
                "unknown " + kind + " " + name + "; "
                        + (IMPURE.contains(token)
                                ? "a view's program has no clock, files or environment, so take what it needs from $event"
                                : Spelling.nearest(name, known.toList())
                                        .map(near -> "did you mean " + near + "?")
                                        .orElse("declare it first")));
    }

    private Expression child(Object node, String field, Set<String> names) {
        return expression(get(node, field), names);
    }

    private static Set<String> withParameters(Set<String> names, List<String> parameters) {
        Set<String> inner = new HashSet<>(names);
        parameters.forEach(parameter -> inner.add(parameter.startsWith("$") ? parameter : parameter + "/0"));
        return inner;
    }

    private static String qualifiedName(Object node) {
        boolean inModule = fields(node).anyMatch(field -> field.getName().equals("moduleName"))
                && find(node, "moduleName") != null;
        return (inModule ? text(node, "moduleName") + "::" : "") + text(node, "name");
    }

    private static String text(Object node, String field) {
        return (String) get(node, field);
    }

    private static List<?> list(Object node, String field) {
        return (List<?>) get(node, field);
    }

    private static Object get(Object node, String field) {
        return requireNonNull(find(node, field));
    }

    private static @Nullable Object find(Object node, String field) {
        try {
            return field(node, field).get(node);
        } catch (IllegalAccessException e) {
            throw new LinkageError("jackson-jq's tree is closed to reflection", e);
        }
    }

    private static void set(Object node, String field, Object value) {
        try {
            field(node, field).set(node, value);
        } catch (IllegalAccessException e) {
            throw new LinkageError("jackson-jq's tree is closed to reflection", e);
        }
    }

    private static Field field(Object node, String name) {
        Field field = fields(node)
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        field.setAccessible(true);
        return field;
    }

    private static Stream<Field> fields(Object node) {
        return Stream.<Class<?>>iterate(node.getClass(), Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()));
    }
}
