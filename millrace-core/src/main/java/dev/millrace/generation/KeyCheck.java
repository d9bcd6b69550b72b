package dev.millrace.generation;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.Document;
import dev.millrace.document.Revision;
import dev.millrace.grid.GridEntry;
import dev.millrace.index.SearchIndex;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.view.Projection;
import dev.millrace.view.Verification.Copy;
import dev.millrace.view.Verification.Kind;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Replays one key and judges its copies. Each copy is held against the replay at that copy's own revision, so a copy
 * that merely lags is not damaged; but it must have reached the revision that its progress vouches for.
 */
final class KeyCheck {
    private final Projection.KeyFold<?> replay;
    private final Snapshot.Seen seen;
    private final Map<Copy, Position> progress;

    /** For each copy, the replay as far as the copy's progress or, if that is later, its revision. */
    private final Map<Copy, Document> expected = new EnumMap<>(Copy.class);

    KeyCheck(Projection projection, String key, Snapshot.Seen seen, Map<Copy, Position> progress) {
        this.replay = projection.resume(Document.unborn(key));
        this.seen = seen;
        this.progress = progress;
        progress.keySet().forEach(copy -> expected.put(copy, replay.document()));
    }

    void take(Event event) {
        replay.take(event);
        Document now = replay.document();
        progress.forEach((copy, reached) -> {
            if (!event.position().isAfter(reached) || now.revision().equals(revisionIn(copy))) {
                expected.put(copy, now);
            }
        });
    }

    String key() {
        return replay.document().key();
    }

    Snapshot.Seen seen() {
        return seen;
    }

    /** Returns the key's document after the whole replay, or null if no event goes to it. */
    @Nullable
    Document truth() {
        return replay.document().revision().equals(Revision.NONE) ? null : replay.document();
    }

    /** Returns how each damaged copy is wrong. */
    Map<Copy, Kind> faults() {
        Map<Copy, Kind> faults = new EnumMap<>(Copy.class);
        expected.forEach((copy, due) -> faults.compute(copy, (same, none) -> faultOf(copy, due)));
        return faults;
    }

    @Nullable
    Revision revisionIn(Copy copy) {
        return switch (copy) {
            case DOCUMENTS -> seen.stored == null ? null : seen.stored.revision();
            case GRID -> seen.inGrid == null ? null : seen.inGrid.revision();
            case INDEX -> seen.indexed == null ? null : seen.indexed.revision();
        };
    }

    private @Nullable Kind faultOf(Copy copy, Document due) {
        Revision held = revisionIn(copy);
        boolean isUnborn = due.revision().equals(Revision.NONE);
        if (held == null) {
            return isUnborn || (copy == Copy.INDEX && Projection.isUnrouted(key())) ? null : Kind.MISSING;
        }
        if (isUnborn) {
            return truth() == null ? Kind.EXTRA : Kind.DIFFERENT;
        }
        if (held.equals(due.revision()) && agrees(copy, due)) {
            return null;
        }
        boolean shouldShow = due.state() == Document.State.PRESENT;
        return shows(copy) == shouldShow ? Kind.DIFFERENT : shouldShow ? Kind.MISSING : Kind.EXTRA;
    }

    private boolean shows(Copy copy) {
        return switch (copy) {
            case DOCUMENTS -> requireNonNull(seen.stored).state() == Document.State.PRESENT;
            case GRID -> requireNonNull(seen.inGrid).state() == Document.State.PRESENT;
            case INDEX -> !requireNonNull(seen.indexed).body().isNull();
        };
    }

    private boolean agrees(Copy copy, Document due) {
        return switch (copy) {
            case DOCUMENTS ->
                agrees(GridEntry.of(requireNonNull(seen.stored)), due)
                        && seen.stored.memo().sameValue(due.memo());
            case GRID -> agrees(requireNonNull(seen.inGrid), due);
            case INDEX -> agrees(requireNonNull(seen.indexed), due);
        };
    }

    /** The words in which a fold failed may vary from run to run, so those are not compared. */
    private static boolean agrees(GridEntry held, Document due) {
        return held.state() == due.state()
                && held.position().equals(due.position())
                && (due.state() == Document.State.PARKED || held.body().sameValue(due.body()));
    }

    private static boolean agrees(SearchIndex.Copy held, Document due) {
        boolean isServed = due.state() == Document.State.PRESENT && !held.rejected();
        return !held.tampered() && held.body().sameValue(isServed ? due.body() : Json.NULL);
    }
}
