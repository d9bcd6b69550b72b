package dev.millrace.internal.view.catalog;

import dev.millrace.view.Part;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The pauses and throttles that operators have set for a view. It outlasts generations. */
public record OperatorSettings(Set<Part> paused, Map<Part, Double> throttles) {
    static final OperatorSettings NONE = new OperatorSettings(Set.of(), Map.of());

    public OperatorSettings withPause(Part part, boolean isPaused) {
        var changed = new TreeSet<>(paused);
        if (isPaused) {
            changed.add(part);
        } else {
            changed.remove(part);
        }
        return new OperatorSettings(changed, throttles);
    }

    public OperatorSettings withThrottle(Part part, @Nullable Double perSecond) {
        var changed = new TreeMap<>(throttles);
        changed.compute(part, (same, old) -> perSecond);
        return new OperatorSettings(paused, changed);
    }
}
