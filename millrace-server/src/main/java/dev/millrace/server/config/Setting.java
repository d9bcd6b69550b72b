package dev.millrace.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.json.Json;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * One value of the configuration, with its position for error messages. An error never repeats the
 * value, since any of them may be a password in the wrong place. Variables are expanded only as a value is read.
 */
final class Setting {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final Pattern UNEXPANDED = Pattern.compile("\\$[A-Z_][A-Z0-9_]*|\\$\\(\\w+\\)|%\\w+%");
    private static final Pattern JQ_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    private final SettingSource origin;
    private final String name;
    private final int line;
    private final Node node;

    /** Takes a value under its full name, such as {@code http.port}; the whole file's is empty. */
    Setting(SettingSource origin, String name, int line, Node node) {
        this.origin = origin;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    /** Takes a value that came as JSON. It has no lines, and no variable is expanded in it. */
    static Setting of(String name, Json value) {
        return new Setting(SettingSource.JSON, name, 1, nodeOf(JsonCodec.tree(value)));
    }

    /** Reads a mapping that may hold only these keys. */
    Section section(String... keys) {
        Map<String, Setting> members = members();
        members.forEach((key, member) -> {
            if (!List.of(keys).contains(key)) {
                // Without its space, "admin:secret" is one key.
                String shown = key.replaceFirst("(?s)([:=\\s]).+", "$1…");
                throw origin.refuse(
                        member.line, prefix() + "unknown setting \"" + shown + "\"; " + advice(key, List.of(keys)));
            }
        });
        return new Section(this, members);
    }

    /** Reads a mapping whose keys the user chooses, in the order written. No value counts as an empty mapping. */
    Map<String, Setting> members() {
        if (isNull()) {
            return Map.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw mismatch("a mapping of \"name: value\" pairs, with a plain space after each colon");
        }
        Map<String, Setting> members = new LinkedHashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                throw refuse("a key must be a plain name");
            }
            String full = name.isEmpty() ? key.getValue() : name + "." + key.getValue();
            var member = new Setting(origin, full, lineOf(key), pair.getValueNode());
            if (members.put(key.getValue(), member) != null) {
                throw member.refuse("this key is a duplicate; keep one of the two");
            }
        }
        return members;
    }

    List<Setting> items() {
        if (!(node instanceof SequenceNode sequence)) {
            throw mismatch("a list, such as [a, b]");
        }
        return sequence.getValue().stream()
                .map(item -> new Setting(origin, name, lineOf(item), item))
                .toList();
    }

    /** Reads any scalar as it is written, so that {@code 007} and {@code 404} can be names. */
    String text() {
        if (!(node instanceof ScalarNode scalar) || isNull()) {
            throw mismatch("a text");
        }
        return blame(() -> origin.expand(scalar.getValue()));
    }

    String filledText() {
        if (!Set.of(Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.ENV_TAG, Tag.MAP, Tag.SEQ)
                .contains(node.getTag())) {
            throw refuse("YAML reads a leading ! as a tag; put the value in quotes");
        }
        String text = isNull() ? "" : text();
        if (text.isBlank()) {
            throw refuse("it is empty; give it a value or leave it out");
        }
        return text;
    }

    /** Reads a secret. A variable in another program's syntax would be a secret that anyone can guess. */
    String secret() {
        if (node instanceof ScalarNode scalar
                && UNEXPANDED.matcher(scalar.getValue()).matches()) {
            throw refuse("it looks like a variable, but would be taken as it is written; write ${NAME}");
        }
        return filledText();
    }

    /** Reads a jq program, in which no variable is expanded. */
    String program() {
        if (!(node instanceof ScalarNode scalar)) {
            throw mismatch("a jq program as text: put it in single quotes, or on the lines after a |");
        }
        boolean joinsLines = scalar.getScalarStyle() != ScalarStyle.LITERAL
                && node.getEndMark()
                        .filter(end -> end.getLine() + 1 > lineOf(node))
                        .isPresent();
        if (joinsLines && JQ_STRING.matcher(scalar.getValue()).replaceAll("").contains("#")) {
            throw refuse("YAML joins these lines, so a # comment would hide the lines after it; remove the comment,"
                    + " or write the program on the lines after a |");
        }
        return scalar.getValue();
    }

    String choice(List<String> choices) {
        String text = scalar("one of " + String.join(", ", choices));
        if (!choices.contains(text)) {
            throw refuse("unknown value; " + advice(text, choices));
        }
        return text;
    }

    boolean bool() {
        return Boolean.parseBoolean(matching("(?i)true|false", "true or false"));
    }

    int integer(int least, int most) {
        String expected = "a whole number from " + least + " to " + most;
        long value = Long.parseLong(matching("\\d{1,18}", expected));
        if (value < least || value > most) {
            throw mismatch(expected);
        }
        return (int) value;
    }

    BigDecimal number() {
        return new BigDecimal(matching("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?", "a number"));
    }

    Duration duration() {
        String expected = "a duration such as 500ms, 30s, 5m, 12h or 7d";
        return Durations.parse(scalar(expected)).orElseThrow(() -> mismatch(expected));
    }

    /** Reads a path, relative to the file. */
    Path path() {
        return apply(this::resolve);
    }

    Path resolve(String path) {
        if (path.startsWith("~/")) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "~ is not expanded; write ${HOME} for the home directory, or ./~ for a directory named ~");
        }
        try {
            return origin.resolve(path);
        } catch (InvalidPathException e) {
            throw Code.INVALID_CONFIGURATION.failure("it is not a path: " + e.getReason());
        }
    }

    /** Reads a value of any shape. */
    JsonNode json() {
        if (node.isRecursive()) {
            throw refuse("it contains itself; remove the alias");
        }
        if (isMapping()) {
            ObjectNode object = NODES.objectNode();
            members().forEach((key, member) -> object.set(key, member.json()));
            return object;
        }
        if (node instanceof SequenceNode) {
            return NODES.arrayNode().addAll(items().stream().map(Setting::json).toList());
        }
        if (node.getTag().equals(Tag.INT) || node.getTag().equals(Tag.FLOAT)) {
            return NODES.numberNode(number());
        }
        if (node.getTag().equals(Tag.BOOL)) {
            return NODES.booleanNode(bool());
        }
        return isNull() ? NODES.nullNode() : NODES.textNode(text());
    }

    /** Runs code that checks this value, and adds the value's position to any error. */
    <T> T blame(Supplier<T> check) {
        try {
            return check.get();
        } catch (MillraceException e) {
            throw refuse(e.getMessage());
        }
    }

    /** Gives this value's text to code that may refuse it. */
    <T> T apply(Function<String, T> use) {
        String text = filledText();
        return blame(() -> use.apply(text));
    }

    MillraceException refuse(String fault) {
        return origin.refuse(line, prefix() + fault);
    }

    /** Refuses a line of this text, counted from 1. Only a literal block has the same lines in the file. */
    MillraceException refuseLine(int lineOfText, String fault) {
        boolean block = node instanceof ScalarNode scalar && scalar.getScalarStyle() == ScalarStyle.LITERAL;
        return origin.refuse(lineOf(node) + (block ? lineOfText : 0), prefix() + fault);
    }

    private String matching(String pattern, String expected) {
        String text = scalar(expected);
        if (!text.matches(pattern)) {
            throw mismatch(expected);
        }
        return text;
    }

    private String scalar(String expected) {
        if (!(node instanceof ScalarNode) || isNull()) {
            throw mismatch(expected);
        }
        return text();
    }

    private MillraceException mismatch(String expected) {
        return refuse("expected " + expected);
    }

    private String prefix() {
        return name.isEmpty() ? "" : name + ": ";
    }

    private static String advice(String given, List<String> valid) {
        return Spelling.nearest(given, valid)
                .map(nearest -> "did you mean " + nearest + "? (valid: " + String.join(", ", valid) + ")")
                .orElse("nothing is valid here");
    }

    private static Node nodeOf(JsonNode value) {
        if (value.isObject()) {
            List<NodeTuple> pairs = value.properties().stream()
                    .map(member -> new NodeTuple(nodeOf(NODES.textNode(member.getKey())), nodeOf(member.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, pairs, FlowStyle.FLOW);
        }
        if (value.isArray()) {
            return new SequenceNode(
                    Tag.SEQ, value.valueStream().map(Setting::nodeOf).toList(), FlowStyle.FLOW);
        }
        Tag tag = value.isNull() ? Tag.NULL : value.isBoolean() ? Tag.BOOL : value.isNumber() ? Tag.FLOAT : Tag.STR;
        return new ScalarNode(tag, value.asText(), ScalarStyle.PLAIN);
    }

    private static int lineOf(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }
}
