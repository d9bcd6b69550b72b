package dev.millrace.internal.view.catalog;

import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.log.Position;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which generations follow the log beside the live one, for members that cannot use it. */
public final class Pins {
    private Pins() {}

    /** Pins a version unless its readers have a generation: the previous one if that is its, or else a new one. */
    public static ViewEntry pin(ViewEntry entry, ViewOutline reader, Position head) {
        if (!isLacking(entry, reader)) {
            return entry;
        }
        entry.checkAgreesWith(reader);
        Generation previous = entry.previous();
        return previous != null && versionOf(previous) == reader.version()
                ? entry.withPreviousPinned(head)
                : entry.plusPinned(Generation.fresh(entry.lastNumber() + 1, reader, head));
    }

    /** A version above all that the catalog has seen is still being applied, and lacks nothing. */
    public static boolean isLacking(ViewEntry entry, ViewOutline reader) {
        return entry.hasSeen(reader) && entry.active().stream().noneMatch(each -> versionOf(each) == reader.version());
    }

    public static ViewEntry unpin(ViewEntry entry, Generation generation) {
        return entry.withPinned(entry.pinned().stream()
                .filter(each -> each.number() != generation.number())
                .toList());
    }

    /**
     * Pins what a change has taken out of service, if its readers could not use the live generation, so that they never
     * miss it. Unpins what they no longer need.
     */
    static ViewEntry afterChange(ViewEntry before, ViewEntry changed) {
        Generation live = changed.live();
        PendingBuild build = changed.building();
        if (live == null) {
            return changed;
        }
        Map<Integer, Generation> byVersion = new TreeMap<>();
        Stream<Generation> displaced = before.active().stream()
                .filter(each -> !before.pinned().contains(each) && !live.isReadableAs(each.outline()));
        Stream.concat(changed.pinned().stream(), displaced)
                .filter(each -> versionOf(each) != versionOf(live))
                .filter(each -> build == null || versionOf(build.generation()) != versionOf(each))
                .forEach(each -> byVersion.putIfAbsent(versionOf(each), each));
        return changed.withPinned(List.copyOf(byVersion.values()));
    }

    private static int versionOf(Generation generation) {
        return generation.outline().version();
    }
}
