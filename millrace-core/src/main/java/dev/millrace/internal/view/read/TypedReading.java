package dev.millrace.internal.view.read;

import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The choice of generations for a reader of a Java view. */
record TypedReading<T>(BoundView<T> view, ViewOutline own, LocalDefinitions definitions, boolean converts)
        implements ReaderType<T> {
    @Override
    public List<Generation> choose(ViewEntry entry) {
        return choose(entry, own, definitions, converts, misfit -> entry.checkAgreesWith(own));
    }

    /** Tells {@code onMisfit} of a generation that has the reader's version, and another type. */
    static List<Generation> choose(
            ViewEntry entry,
            ViewOutline own,
            LocalDefinitions definitions,
            boolean converts,
            Consumer<Generation> onMisfit) {
        Generation live = entry.requireLive();
        if (!definitions.needsOwnGeneration(own, live)) {
            return List.of(live);
        }
        List<Generation> chosen = new ArrayList<>(entry.active());
        chosen.removeIf(each -> each.outline().version() != own.version());
        chosen.stream().filter(each -> !each.isReadableAs(own)).findFirst().ifPresent(onMisfit);
        if (live.isReadableAs(own)
                || (converts && own.convertsFrom().contains(live.outline().version()))) {
            // While the live generation follows the log, a reader that went over to a build would go back in time.
            chosen.add(definitions.isHeldSomewhere(live.outline()) ? 0 : chosen.size(), live);
        }
        return chosen;
    }

    @Override
    public Function<Json, T> decoderOf(Generation generation) {
        return generation.isReadableAs(own)
                ? view::decode
                : view.conversionFrom(generation.outline().version()).orElseThrow();
    }

    @Override
    public ReaderType<T> unconverted() {
        return new TypedReading<>(view, own, definitions, false);
    }
}
