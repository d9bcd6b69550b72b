package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.failure.Code;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value within a weight and a depth.
 *
 * <p>Values share their parts, so {@code [., .]} doubles a value in one step, and printing or comparing the result could
 * take for ever. Each container therefore remembers the weight of all that it holds, repeats included. It is a draft,
 * which its maker may change, until it is sealed; from then on nobody changes it. A weight follows from the value alone,
 * so a document costs the same whether it was just made or just decoded.
 */
final class JqValues {
    /** Room for any document of 4 MiB, and a copy of most. A weight is about the characters plus 8 for each value. */
    static final long MOST_WEIGHT = 32 << 20;

    static final int MOST_DEPTH = 256;
    static final int SCALAR_WEIGHT = 8;

    private JqValues() {}

    static DraftableArray array(List<JsonNode> items) {
        return new DraftableArray(items);
    }

    static DraftableObject object(Map<String, JsonNode> members) {
        return new DraftableObject(members);
    }

    /** Returns an array that the caller may change: a draft itself, or else a copy. */
    static DraftableArray draftArray(JsonNode node) {
        if (node instanceof DraftableArray array) {
            return array.measure.isDraft() ? array : array(new ArrayList<>(array.items));
        }
        List<JsonNode> items = new ArrayList<>(node.size());
        node.forEach(items::add);
        return array(items);
    }

    /** Returns an object that the caller may change: a draft itself, or else a copy. */
    static DraftableObject draftObject(JsonNode node) {
        if (node instanceof DraftableObject object && object.measure.isDraft()) {
            return object;
        }
        Map<String, JsonNode> members = new LinkedHashMap<>(2 * node.size() + 2);
        node.properties().forEach(member -> members.put(member.getKey(), member.getValue()));
        return object(members);
    }

    /** Measures a new value, charges it to the budget and drops the properties that are marked as missing. */
    static JsonNode seal(@Nullable JsonNode node) {
        // The library binds a variable to Java's null when a pattern names an absent property.
        if (node == null) {
            return NullNode.instance;
        }
        Measure known = measureOf(node);
        if (known == null ? !node.isContainerNode() : !known.isDraft()) {
            return node;
        }
        JsonNode sealed;
        if (node.isArray()) {
            Budget.spend(2 + node.size() / 8);
            DraftableArray array = draftArray(node);
            array.items.removeIf(JsonNode::isMissingNode);
            array.items.replaceAll(JqValues::seal);
            sealed = array.measured();
        } else {
            Budget.spend(4 + node.size() / 4);
            DraftableObject object = draftObject(node);
            object.members.values().removeIf(JsonNode::isMissingNode);
            object.members.replaceAll((name, value) -> seal(value));
            sealed = object.measured();
        }
        checkWeight(weight(sealed));
        checkDepth(depth(sealed), MOST_DEPTH);
        return sealed;
    }

    /** Returns the weight of a scalar or a sealed container. */
    static long weight(JsonNode node) {
        Measure measure = measureOf(node);
        if (measure != null) {
            return measure.weight;
        }
        return SCALAR_WEIGHT + (node instanceof TextNode text ? text.textValue().length() : Numbers.length(node));
    }

    static int depth(JsonNode node) {
        Measure measure = measureOf(node);
        return measure == null ? 0 : measure.depth;
    }

    static void checkWeight(long weight) {
        if (weight > MOST_WEIGHT) {
            throw Code.TOO_LARGE.failure(
                    "a value grew far past a document's limit of 4 MiB; keep less, or spread it over more keys");
        }
    }

    static void checkDepth(int depth, int most) {
        if (depth > most) {
            throw JqProgram.failed("a value is nested over " + most + " deep; flatten it");
        }
    }

    static boolean isTrue(JsonNode node) {
        return node.isBoolean() ? node.booleanValue() : !node.isNull();
    }

    /** Names a value's type for a message. */
    static String describe(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> "an object";
            case ARRAY -> "an array";
            case STRING -> "a string";
            case NUMBER -> "a number";
            case BOOLEAN -> "a boolean";
            default -> "null";
        };
    }

    private static @Nullable Measure measureOf(JsonNode node) {
        if (node instanceof DraftableObject object) {
            return object.measure;
        }
        return node instanceof DraftableArray array ? array.measure : null;
    }

    private static final class Measure {
        private long weight;
        private int depth;

        boolean isDraft() {
            return depth == 0;
        }

        void begin() {
            weight = 2 * SCALAR_WEIGHT;
            depth = 1;
        }

        void add(int extra, JsonNode member) {
            weight += extra + weight(member);
            depth = Math.max(depth, 1 + depth(member));
        }
    }

    @SuppressWarnings("unchecked") // Jackson's own deepCopy narrows a generic return type.
    static final class DraftableArray extends ArrayNode {
        private static final long serialVersionUID = 1;

        final transient List<JsonNode> items;
        private final transient Measure measure = new Measure();

        private DraftableArray(List<JsonNode> items) {
            super(JsonNodeFactory.instance, items);
            this.items = items;
        }

        /** Seals an array of sealed items, outside any budget. */
        JsonNode measured() {
            measure.begin();
            items.forEach(item -> measure.add(0, item));
            return this;
        }
    }

    @SuppressWarnings("unchecked") // As above.
    static final class DraftableObject extends ObjectNode {
        private static final long serialVersionUID = 1;

        final transient Map<String, JsonNode> members;
        private final transient Measure measure = new Measure();

        private DraftableObject(Map<String, JsonNode> members) {
            super(JsonNodeFactory.instance, members);
            this.members = members;
        }

        /** Seals an object of sealed properties, outside any budget. */
        JsonNode measured() {
            measure.begin();
            members.forEach((name, value) -> measure.add(SCALAR_WEIGHT + name.length(), value));
            return this;
        }
    }
}
