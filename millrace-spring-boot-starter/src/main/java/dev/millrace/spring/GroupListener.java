package dev.millrace.spring;

import dev.millrace.cluster.Assignment;
import java.util.function.Consumer;

/**
 * A bean of this type keeps the application in a group while its context runs.
 *
 * @param onChange told the present assignment at the start, and then each new one, in order
 */
public record GroupListener(String group, Consumer<Assignment> onChange) {}
