package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** Collects values, and fails as soon as they exceed the weight limit of one array. */
final class BoundedList {
    private final List<JsonNode> items = new ArrayList<>();
    private long weight;

    void add(JsonNode value) {
        JsonNode sealed = JqValues.seal(value);
        Budget.spend(1);
        weight += JqValues.weight(sealed);
        JqValues.checkWeight(weight);
        items.add(sealed);
    }

    List<JsonNode> list() {
        return items;
    }

    JsonNode array() {
        return JqValues.array(items);
    }
}
