package dev.millrace.internal.log.append;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.log.append.AppendRequest.PendingEvent;
import dev.millrace.internal.log.append.AppendRequest.StreamAppend;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is to become of one append: which of its events are new, and where the others lie. */
final class AppendDecision {
    private static final int NONE = -1;

    private final StreamAppend part;
    private final List<PendingEvent> unwritten;
    private int writtenEarlier;
    private @Nullable Place lastStored;
    private int lastDrafted = NONE;

    private AppendDecision(StreamAppend part, List<PendingEvent> unwritten) {
        this.part = part;
        this.unwritten = unwritten;
    }

    /** Takes every event to be new and every expectation to hold, which leaves it to the store to object. */
    static List<AppendDecision> assume(AppendRequest request) {
        List<AppendDecision> rulings = new ArrayList<>(request.parts().size());
        for (StreamAppend part : request.parts()) {
            rulings.add(new AppendDecision(part, part.items()));
        }
        return rulings;
    }

    /**
     * Judges a request as if the draft had been written on top of the facts.
     *
     * @throws MillraceException {@code version_conflict}, {@code condition_failed} or {@code event_id_reused}
     */
    static List<AppendDecision> judge(AppendRequest request, StreamState facts, BatchBuilder draft) {
        List<AppendDecision> rulings = new ArrayList<>();
        for (StreamAppend part : request.parts()) {
            var ruling = new AppendDecision(part, new ArrayList<>());
            part.items().forEach(item -> ruling.classify(item, facts, draft));
            rulings.add(ruling);
        }
        if (writeAnything(rulings) && request.isConditional()) {
            checkConditions(request, facts, draft);
            if (rulings.stream()
                    .anyMatch(ruling ->
                            ruling.unwritten.size() < ruling.part.items().size())) {
                throw Code.EVENT_ID_REUSED.failure(
                        "some of these events are stored already, but not all, and a command or an append with a"
                                + " condition is stored whole; give every event an id, or give the command one");
            }
        }
        Map<StreamId, Integer> added = new HashMap<>();
        for (AppendDecision ruling : rulings) {
            StreamId stream = ruling.part.stream();
            ruling.checkExpectation(facts.lastOf(stream) + draft.countIn(stream) + added.getOrDefault(stream, 0));
            added.merge(
                    stream,
                    ruling.unwritten.isEmpty() ? 0 : ruling.part.skipped() + ruling.unwritten.size(),
                    Math::addExact);
        }
        return rulings;
    }

    /** Returns false for the repeat of a whole request, to which its conditions do not apply. */
    static boolean writeAnything(List<AppendDecision> rulings) {
        for (AppendDecision ruling : rulings) {
            if (!ruling.unwritten.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static void checkConditions(AppendRequest request, StreamState facts, BatchBuilder draft) {
        for (AppendCondition.StreamIs guard : request.guards()) {
            long last = facts.lastOf(guard.stream()) + draft.countIn(guard.stream());
            if (!BatchBuilder.meets(guard.expected(), last)) {
                throw guard.stream().equals(SystemStreams.ERASURES)
                        ? PendingCondition.overtakenByErasure()
                        : new VersionConflictException(
                                guard.stream(), guard.expected(), last == Batch.NO_VERSION ? null : new Version(last));
            }
        }
        for (PendingCondition condition : request.conditions()) {
            condition.checkHolds();
            draft.checkNotices(condition);
            PendingEvent match = draft.firstMatch(condition);
            if (match != null) {
                throw PendingCondition.failedOn(
                        match.key().stream(), match.event().type());
            }
        }
    }

    void addTo(BatchBuilder draft) {
        if (!unwritten.isEmpty()) {
            lastDrafted = draft.add(part, unwritten);
        }
    }

    /** Answers with the highest of the append's events, so that a read after it sees them all. */
    Appended answer(List<Place> written) {
        Place last = lastDrafted == NONE ? requireNonNull(lastStored) : written.get(lastDrafted);
        return new Appended(last.version(), last.position(), unwritten.size() + writtenEarlier);
    }

    private void classify(PendingEvent item, StreamState facts, BatchBuilder draft) {
        StreamState.Namesake stored = facts.namesakeOf(item);
        BatchBuilder.Drafted drafted = draft.namesakeOf(item);
        if (stored != null) {
            checkRepeat(item, stored.hasSameContent());
            if (lastStored == null || stored.place().position().isAfter(lastStored.position())) {
                lastStored = stored.place();
            }
            writtenEarlier += item.isIdFresh() ? 1 : 0;
        } else if (drafted != null) {
            NewEvent first = drafted.item().event();
            checkRepeat(item, item.repeats(first.type(), first.tags(), first.payload()));
            lastDrafted = Math.max(lastDrafted, drafted.index());
        } else {
            unwritten.add(item);
        }
    }

    private void checkExpectation(long last) {
        boolean holds = unwritten.size() == part.items().size()
                ? BatchBuilder.meets(part.expected(), last)
                : unwritten.isEmpty() || part.expected() == Expected.State.ANY;
        if (!holds) {
            Version actual = last == Batch.NO_VERSION ? null : new Version(last);
            throw unwritten.size() == part.items().size()
                    ? new VersionConflictException(part.stream(), part.expected(), actual)
                    : new VersionConflictException(
                            part.stream(),
                            part.expected(),
                            actual,
                            "has some of these events already, but not all; send only the new ones, or expect any");
        }
    }

    private static void checkRepeat(PendingEvent item, boolean hasSameContent) {
        if (!hasSameContent) {
            throw Code.EVENT_ID_REUSED.failure("stream " + item.key().stream() + " has an event with the id "
                    + item.key().id() + " and another type or data, or other tags; give a new event a new id");
        }
    }
}
