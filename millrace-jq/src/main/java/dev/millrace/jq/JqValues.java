package dev.millrace.jq;

import static java.util.Objects.requireNonNull;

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

    /** A larger container is changed through an {@link Overlay}. */
    private static final int LARGEST_COPIED = 32;

    private JqValues() {}

    static DraftableArray array(List<JsonNode> items) {
        return new DraftableArray(items, null);
    }

    static DraftableObject object(Map<String, JsonNode> members) {
        return new DraftableObject(members, null);
    }

    /** Returns an array in which the caller may replace and append items: a draft itself, or else a copy or an overlay. */
    static DraftableArray editArray(JsonNode node) {
        if (node instanceof DraftableArray array && (array.isDraft() || array.size() > LARGEST_COPIED)) {
            return array.isDraft() ? array : new DraftableArray(new Overlay.Items(array.items), array.measure);
        }
        return draftArray(node);
    }

    /** Returns an array that the caller may change in any way. */
    static DraftableArray draftArray(JsonNode node) {
        if (node instanceof DraftableArray array) {
            return array.isDraft() && array.earlier == null ? array : array(new ArrayList<>(array.items));
        }
        List<JsonNode> items = new ArrayList<>(node.size());
        node.forEach(items::add);
        return array(items);
    }

    /** Returns an object in which the caller may set properties: a draft itself, or else a copy or an overlay. */
    static DraftableObject editObject(JsonNode node) {
        if (node instanceof DraftableObject object && (object.isDraft() || object.size() > LARGEST_COPIED)) {
            return object.isDraft()
                    ? object
                    : new DraftableObject(new Overlay.Properties(object.members), object.measure);
        }
        return draftObject(node);
    }

    private static DraftableObject draftObject(JsonNode node) {
        if (node instanceof DraftableObject object && object.isDraft() && object.earlier == null) {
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
        if (node instanceof TextNode && LongText.isLong(node.textValue())) {
            Budget.spend(node.textValue().length() / 32);
            return LongText.of(node.textValue());
        }
        if (!node.isContainerNode() || measureOf(node) != null) {
            return node;
        }
        JsonNode sealed = node.isArray() ? sealArray(node) : sealObject(node);
        checkWeight(weight(sealed));
        checkDepth(depth(sealed), MOST_DEPTH);
        return sealed;
    }

    private static JsonNode sealArray(JsonNode node) {
        if (node instanceof DraftableArray draft && draft.items instanceof Overlay.Items items) {
            draft.measure = settle(items.overlay, draft.earlier, node.size() / 8);
            if (!draft.isDraft()) {
                return draft;
            }
        }
        Budget.spend(2 + node.size() / 8);
        DraftableArray array = draftArray(node);
        array.items.removeIf(JsonNode::isMissingNode);
        array.items.replaceAll(JqValues::seal);
        return array.measured();
    }

    private static JsonNode sealObject(JsonNode node) {
        if (node instanceof DraftableObject draft && draft.members instanceof Overlay.Properties properties) {
            draft.measure = settle(properties.overlay, draft.earlier, node.size() / 4);
            if (!draft.isDraft()) {
                return draft;
            }
        }
        Budget.spend(4 + node.size() / 4);
        DraftableObject object = draftObject(node);
        object.members.values().removeIf(JsonNode::isMissingNode);
        object.members.replaceAll((name, value) -> seal(value));
        return object.measured();
    }

    /** Seals an overlay and returns its measure, or null if a copy is needed or costs less. */
    private static @Nullable Measure settle(Overlay<?> overlay, @Nullable Measure earlier, int stepsToCopy) {
        Measure measure = requireNonNull(earlier).copy();
        long steps = 4L * overlay.changes();
        if (steps > stepsToCopy || !overlay.settle(measure)) {
            return null;
        }
        Budget.spend(2 + steps);
        return measure;
    }

    /** Returns the weight of a scalar or a sealed container. */
    static long weight(JsonNode node) {
        Measure measure = measureOf(node);
        if (measure != null) {
            return measure.weight;
        }
        return SCALAR_WEIGHT + (node.isTextual() ? LongText.length(node) : Numbers.length(node));
    }

    /** Returns no less than the length of a sealed value's JSON. */
    static long bytes(JsonNode node) {
        Measure measure = measureOf(node);
        if (measure != null) {
            return measure.bytes;
        }
        if (node.isTextual()) {
            return 2 + (node instanceof LongText text ? text.bytes : LongText.bytes(node.textValue()));
        }
        return node.isNumber() ? Numbers.bytes(node) : "false".length();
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

    @SuppressWarnings("unchecked") // Jackson's own deepCopy narrows a generic return type.
    static final class DraftableArray extends ArrayNode {
        private static final long serialVersionUID = 1;

        final transient List<JsonNode> items;

        /** Of the version that an overlay lies on. */
        private final transient @Nullable Measure earlier;

        private transient @Nullable Measure measure;

        private DraftableArray(List<JsonNode> items, @Nullable Measure earlier) {
            super(JsonNodeFactory.instance, items);
            this.items = items;
            this.earlier = earlier;
        }

        boolean isDraft() {
            return measure == null;
        }

        /** Seals an array of sealed items, outside any budget. */
        JsonNode measured() {
            measure = new Measure();
            items.forEach(measure::add);
            return this;
        }
    }

    @SuppressWarnings("unchecked") // As above.
    static class DraftableObject extends ObjectNode {
        private static final long serialVersionUID = 1;

        final transient Map<String, JsonNode> members;

        /** Of the version that an overlay lies on. */
        private final transient @Nullable Measure earlier;

        private transient @Nullable Measure measure;

        private DraftableObject(Map<String, JsonNode> members, @Nullable Measure earlier) {
            super(JsonNodeFactory.instance, members);
            this.members = members;
            this.earlier = earlier;
        }

        boolean isDraft() {
            return measure == null;
        }

        /** Shares all with a sealed object. */
        DraftableObject(DraftableObject sealed) {
            this(sealed.members, null);
            measure = sealed.measure;
        }

        /** Seals an object of sealed properties, outside any budget. */
        JsonNode measured() {
            measure = new Measure();
            members.keySet().forEach(measure::addName);
            members.values().forEach(measure::add);
            return this;
        }
    }
}
