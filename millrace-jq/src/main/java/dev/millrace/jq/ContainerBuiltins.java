package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** The builtins on arrays and objects that compare values, or that would take quadratic time if written in jq. */
final class ContainerBuiltins {
    private ContainerBuiltins() {}

    static void addTo(NativeBuiltins natives) {
        natives.add("length", ContainerBuiltins::length);
        natives.add("add", ContainerBuiltins::sum);
        natives.addWithArgument("contains", ContainerBuiltins::checkedContains);
        natives.addWithArgument("indices", ContainerBuiltins::indices);
        // As in jq itself, these are given the array of each item's key.
        natives.addWithArgument("_group_by", ContainerBuiltins::group);
        natives.addWithArgument("_min_by", (in, keys) -> best(in, keys, order -> order < 0));
        natives.addWithArgument("_max_by", (in, keys) -> best(in, keys, order -> order >= 0));
    }

    static JsonNode array(JsonNode node) throws JqError {
        if (!node.isArray()) {
            throw JqError.mismatch("an array", node);
        }
        return node;
    }

    static JsonNode iterable(JsonNode node) throws JqError {
        return node.isObject() ? node : array(node);
    }

    private static JsonNode length(JsonNode in) throws JqError {
        if (in.isTextual()) {
            return LongNode.valueOf(in.textValue().codePointCount(0, LongText.length(in)));
        }
        return in.isContainerNode() || in.isNull() ? LongNode.valueOf(in.size()) : MathBuiltins.abs(in);
    }

    private static JsonNode sum(JsonNode items) throws JqError {
        JsonNode sum = NullNode.instance;

        for (JsonNode item : items.isNull() ? items : iterable(items)) {
            Budget.spend(1 + item.size() / 4);
            sum = Operators.add(sum, item);
        }
        return sum;
    }

    private static JsonNode group(JsonNode items, JsonNode keys) throws JqError {
        Map<JsonNode, ArrayNode> groups = new TreeMap<>(JqOrder::compare);
        for (int i = 0; i < array(items).size(); i++) {
            groups.computeIfAbsent(keys.path(i), key -> JqValues.array(new ArrayList<>(1)))
                    .add(items.get(i));
        }
        return JqValues.array(new ArrayList<>(groups.values()));
    }

    private static JsonNode best(JsonNode items, JsonNode keys, IntPredicate isBetter) throws JqError {
        int best = 0;
        for (int i = 1; i < array(items).size(); i++) {
            if (isBetter.test(JqOrder.compare(keys.path(i), keys.path(best)))) {
                best = i;
            }
        }
        return items.isEmpty() ? NullNode.instance : items.get(best);
    }

    private static JsonNode checkedContains(JsonNode whole, JsonNode part) throws JqError {
        if (whole.getNodeType() != part.getNodeType()) {
            throw new JqError(JqValues.describe(whole) + " cannot contain " + JqValues.describe(part));
        }
        return BooleanNode.valueOf(contains(whole, part));
    }

    private static boolean contains(JsonNode whole, JsonNode part) {
        Budget.spend(1);
        if (whole.isObject() && part.isObject()) {
            return part.properties().stream()
                    .allMatch(member ->
                            whole.has(member.getKey()) && contains(whole.get(member.getKey()), member.getValue()));
        }
        if (whole.isArray() && part.isArray()) {
            return part.valueStream().allMatch(wanted -> whole.valueStream().anyMatch(item -> contains(item, wanted)));
        }
        if (whole.isTextual() && part.isTextual()) {
            String text = whole.textValue();
            String sought = part.textValue();
            StringBuiltins.payForSearch(text, sought);
            return text.contains(sought);
        }
        return JqOrder.compare(whole, part) == 0;
    }

    private static JsonNode indices(JsonNode in, JsonNode sought) throws JqError {
        if (in.isNull()) {
            return in;
        }
        if (in.isTextual()) {
            return indices(in.textValue(), StringBuiltins.text(sought));
        }
        var found = new BoundedList();
        List<JsonNode> run = sought.isArray() ? sought.valueStream().toList() : List.of(sought);
        for (int start = 0; !run.isEmpty() && start + run.size() <= array(in).size(); start++) {
            int same = 0;
            while (same < run.size() && JqOrder.compare(in.get(start + same), run.get(same)) == 0) {
                same++;
            }
            if (same == run.size()) {
                found.add(LongNode.valueOf(start));
            }
        }
        return found.array();
    }

    private static JsonNode indices(String text, String sought) {
        StringBuiltins.payForSearch(text, sought);
        var found = new BoundedList();
        var points = new CodePoints(text);
        for (int at = text.indexOf(sought); at >= 0 && !sought.isEmpty(); at = text.indexOf(sought, at + 1)) {
            found.add(LongNode.valueOf(points.before(at)));
        }
        return found.array();
    }
}
