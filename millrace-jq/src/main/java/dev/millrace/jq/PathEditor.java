package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/**
 * Changes a value at any number of paths. Each container on the way becomes a draft once and then changed in place, so that
 * {@code .[] |= f} takes linear time.
 */
final class PathEditor {
    private static final Update REMOVAL = old -> MissingNode.getInstance();

    private JsonNode root;

    PathEditor(JsonNode root) {
        this.root = root;
    }

    interface Update {
        JsonNode apply(JsonNode old) throws JsonQueryException;
    }

    PathEditor change(JsonNode path, Update change) throws JsonQueryException {
        if (!path.isArray()) {
            throw JqError.mismatch("a path as an array", path);
        }
        JqValues.checkDepth(path.size(), JqValues.MOST_DEPTH);
        Budget.spend(1 + path.size());
        root = change(root, path, 0, change);
        return this;
    }

    /** Removes what the paths name. Each is only marked until the result is sealed, so no index shifts meanwhile. */
    PathEditor remove(Iterable<JsonNode> paths) throws JsonQueryException {
        for (JsonNode path : paths) {
            change(path, REMOVAL);
        }
        return this;
    }

    JsonNode result() {
        return root.isMissingNode() ? NullNode.instance : root;
    }

    private static JsonNode change(JsonNode node, JsonNode path, int at, Update change) throws JsonQueryException {
        boolean removing = change == REMOVAL;
        if (at == path.size()) {
            return change.apply(removing ? node : JqValues.seal(node.isMissingNode() ? null : node));
        }
        boolean absent = node.isNull() || node.isMissingNode();
        if (absent && removing) {
            return node;
        }
        JsonNode step = path.get(at);
        Update rest = inner -> change(inner, path, at + 1, change);
        if (step.isTextual() && (absent || node.isObject())) {
            return JqValues.editObject(node).set(step.textValue(), rest.apply(node.path(step.textValue())));
        }
        if (step.isNumber() && (absent || node.isArray())) {
            return changeItem(node, Numbers.count(step), rest, removing);
        }
        if (step.isObject() && (absent || node.isArray())) {
            return changeSlice(node, step, rest);
        }
        throw new JqError("cannot index " + JqValues.describe(node) + " with " + JqValues.describe(step));
    }

    private static JsonNode changeItem(JsonNode node, int given, Update rest, boolean removing)
            throws JsonQueryException {
        int index = given < 0 ? given + node.size() : given;
        if (removing && (index < 0 || index >= node.size())) {
            return node;
        }
        if (index < 0) {
            throw new JqError("a negative index lies before the start of the array");
        }
        JqValues.checkWeight((long) index * JqValues.SCALAR_WEIGHT);
        JqValues.DraftableArray array = JqValues.editArray(node);
        while (array.size() <= index) {
            Budget.spend(1);
            array.addNull();
        }
        array.items.set(index, rest.apply(array.get(index)));
        return array;
    }

    private static JsonNode changeSlice(JsonNode node, JsonNode range, Update rest) throws JsonQueryException {
        Budget.spend(node.size() / 8);
        JqValues.DraftableArray array = JqValues.draftArray(node);
        int start = bound(range.path("start"), 0, array.size());
        int end = Math.max(start, bound(range.path("end"), array.size(), array.size()));
        List<JsonNode> slice = array.items.subList(start, end);
        JsonNode changed = rest.apply(JqValues.array(new ArrayList<>(slice)));
        if (changed.isMissingNode()) {
            Collections.fill(slice, changed);
        } else if (changed.isArray()) {
            JqValues.checkWeight(((long) array.size() + changed.size()) * JqValues.SCALAR_WEIGHT);
            slice.clear();
            slice.addAll(JqValues.draftArray(changed).items);
        } else {
            throw JqError.mismatch("an array to assign to the slice", changed);
        }
        return array;
    }

    private static int bound(JsonNode given, int otherwise, int size) throws JqError {
        int index = given.isNull() || given.isMissingNode() ? otherwise : Numbers.count(given);
        return index < 0 ? Math.max(0, index + size) : Math.min(index, size);
    }
}
