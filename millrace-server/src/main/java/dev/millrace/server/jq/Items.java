package dev.millrace.server.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** Collects values, and stops as soon as they are too heavy for one array. */
final class Items {
    private final List<JsonNode> items = new ArrayList<>();
    private long weight;

    void add(JsonNode value) {
        JsonNode sealed = Values.seal(value);
        Budget.spend(1);
        weight += Values.weight(sealed);
        Values.checkWeight(weight);
        items.add(sealed);
    }

    List<JsonNode> list() {
        return items;
    }

    JsonNode array() {
        return Values.array(items);
    }
}
