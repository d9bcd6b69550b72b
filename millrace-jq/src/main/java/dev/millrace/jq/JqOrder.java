package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Map;

/** jq's order of all values, with numbers compared exactly: null, false, true, numbers, strings, arrays, objects. */
final class JqOrder {
    private JqOrder() {}

    /** Compares two sealed values, and charges it to the budget. */
    static int compare(JsonNode left, JsonNode right) {
        Budget.spend(1 + Math.min(JqValues.weight(left), JqValues.weight(right)) / 64);
        return compareWithin(left, right);
    }

    private static int compareWithin(JsonNode left, JsonNode right) {
        if (left.getNodeType() != right.getNodeType()) {
            return Integer.compare(rank(left), rank(right));
        }
        return switch (left.getNodeType()) {
            case BOOLEAN -> Boolean.compare(left.booleanValue(), right.booleanValue());
            case NUMBER ->
                left.isIntegralNumber() && right.isIntegralNumber()
                        ? Long.compare(left.longValue(), right.longValue())
                        : left.decimalValue().compareTo(right.decimalValue());
            case STRING -> LongText.compare(left, right);
            case ARRAY -> compareArrays(left, right);
            case OBJECT -> compareObjects(left, right);
            default -> 0;
        };
    }

    private static int compareArrays(JsonNode left, JsonNode right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = compareWithin(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }

    private static int compareObjects(JsonNode left, JsonNode right) {
        Budget.spend((left.size() + right.size()) / 2);
        String[] names = sortedNames(left);
        int order = Arrays.compare(names, sortedNames(right));
        for (int i = 0; order == 0 && i < names.length; i++) {
            order = compareWithin(left.get(names[i]), right.get(names[i]));
        }
        return order;
    }

    private static String[] sortedNames(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).sorted().toArray(String[]::new);
    }

    private static int rank(JsonNode node) {
        return switch (node.getNodeType()) {
            case BOOLEAN -> 1;
            case NUMBER -> 2;
            case STRING -> 3;
            case ARRAY -> 4;
            case OBJECT -> 5;
            default -> 0;
        };
    }
}
