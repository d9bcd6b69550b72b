package dev.millrace.bench;

import java.util.List;
import java.util.Set;

/**
 * What the user asked for.
 *
 * @param names beginnings of the rows' names; empty for all
 */
record Options(boolean quick, boolean json, List<String> names) {
    static Options parse(List<String> arguments) {
        List<String> names = arguments.stream()
                .filter(each -> !Set.of("--quick", "--json").contains(each))
                .toList();
        return new Options(arguments.contains("--quick"), arguments.contains("--json"), names);
    }

    boolean wants(String row) {
        return names.isEmpty() || names.stream().anyMatch(row::startsWith);
    }
}
