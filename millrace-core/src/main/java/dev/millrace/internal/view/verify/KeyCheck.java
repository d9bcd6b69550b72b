package dev.millrace.internal.view.verify;

import dev.millrace.document.Document;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.internal.view.storage.ViewCopy;
import dev.millrace.internal.view.storage.ViewCopy.Held;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import dev.millrace.view.Verification.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays one key and judges its copies. Each copy is compared with the replay at that copy's own revision, so a copy that
 * merely lags is not damaged; but it must have reached the revision that its progress vouches for.
 */
final class KeyCheck {
    private final TableFold fold;
    private Projection.KeyFold<?> replay;
    private boolean hasMetErasure;
    private final List<InCopy> copies = new ArrayList<>(3);

    /** How one copy is wrong, and what it holds for the key. */
    record Fault(ViewCopy copy, @Nullable Held held, Kind kind) {}

    private static final class InCopy {
        final ViewCopy copy;
        final Position reached;
        final @Nullable Held held;

        /** The replay as far as the copy's progress or, if that is later, its revision. */
        Supplier<Document> expected;

        InCopy(ViewCopy copy, Position reached, @Nullable Held held, Supplier<Document> unborn) {
            this.copy = copy;
            this.reached = reached;
            this.held = held;
            this.expected = unborn;
        }
    }

    KeyCheck(TableFold fold, String key) {
        this.fold = fold;
        this.replay = fold.projection().resume(Document.unborn(key));
    }

    /** Adds a copy, before the first event. */
    void add(ViewCopy copy, Position reached, @Nullable Held held) {
        copies.add(new InCopy(copy, reached, held, replay.snapshot()));
    }

    void take(Event event) {
        replay = fold.take(replay, event);
        hasMetErasure |= ErasureRequest.isRequest(event);
        Supplier<Document> now = replay.snapshot();
        for (InCopy each : copies) {
            if (!event.position().isAfter(each.reached)
                    || (each.held != null && each.held.revision().equals(replay.revision()))) {
                each.expected = now;
            }
        }
    }

    String key() {
        return replay.document().key();
    }

    /** Returns the key's document after the whole replay, or null if no event goes to it. */
    @Nullable
    Document correct() {
        return replay.revision().equals(Revision.NONE) ? null : replay.document();
    }

    /** Returns the faults, beginning with the document store's, from which the other copies are filled. */
    List<Fault> faults() {
        return copies.stream()
                .flatMap(each -> Stream.ofNullable(faultOf(each)).map(kind -> new Fault(each.copy, each.held, kind)))
                .sorted(Comparator.comparing(fault -> fault.copy.kind()))
                .toList();
    }

    /** Returns whether its faults may be none, since retention has deleted events that the copies were folded from. */
    boolean isUncheckable() {
        List<Fault> faults = faults();
        if (faults.isEmpty() || !fold.isShortened(key())) {
            return false;
        }
        // A document that depends on the last event alone is in doubt only if it reflects one that was deleted while
        // verify ran.
        return !fold.projection().needsOnlyLast()
                || hasMetErasure
                || replay.revision().equals(Revision.NONE)
                || copies.stream()
                        .filter(each -> faultOf(each) != null)
                        .allMatch(each -> each.held != null
                                && each.held
                                        .revision()
                                        .supersedes(each.expected.get().revision())
                                && replay.revision().supersedes(each.held.revision()));
    }

    private @Nullable Kind faultOf(InCopy each) {
        Held held = each.held;
        Document expected = each.expected.get();
        boolean isUnborn = expected.revision().equals(Revision.NONE);
        if (held == null) {
            return isUnborn || !each.copy.takes(key()) ? null : Kind.MISSING;
        }
        if (isUnborn) {
            return correct() == null ? Kind.EXTRA : Kind.DIFFERENT;
        }
        if (held.revision().equals(expected.revision()) && held.agreesWith(expected)) {
            return null;
        }
        boolean shouldServe = expected.state() == Document.State.PRESENT;
        return held.isServed() == shouldServe ? Kind.DIFFERENT : shouldServe ? Kind.MISSING : Kind.EXTRA;
    }
}
