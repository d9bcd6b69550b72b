package dev.millrace.generation;

import dev.millrace.view.Part;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What operators have ordered for a view. It outlasts generations. */
record Controls(Set<Part> paused, Map<Part, Double> throttles) {
    static final Controls NONE = new Controls(Set.of(), Map.of());

    Controls withPause(Part part, boolean isPaused) {
        var changed = new TreeSet<>(paused);
        if (isPaused) {
            changed.add(part);
        } else {
            changed.remove(part);
        }
        return new Controls(changed, throttles);
    }

    Controls withThrottle(Part part, @Nullable Double perSecond) {
        var changed = new TreeMap<>(throttles);
        changed.compute(part, (same, old) -> perSecond);
        return new Controls(paused, changed);
    }
}
