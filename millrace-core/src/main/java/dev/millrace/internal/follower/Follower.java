package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch after the checkpoint, hands it to the work, and has the checkpoint saved.
 *
 * <p>The log is the only buffer: a follower that is paused, throttled or failing holds nothing but its place. Every
 * member reads the whole log and keeps what it owns, so when each goes through the matching events at a throttle's rate,
 * the cluster as a whole works at that rate with no need to agree on shares.
 */
public final class Follower implements Task {
    private static final int READ_EVENTS = 4_096;
    private static final int THROTTLED_READ_EVENTS = 256;

    /** While there is a backlog, a batch gathers for a time, so that a key that recurs in it is written once. */
    private static final Duration SHORTEST_BATCH = Duration.ofSeconds(1);

    private static final Duration LONGEST_BATCH = Duration.ofSeconds(8);

    /** Where writing a batch out is slow, the next gathers for this many times as long. */
    private static final int GATHERING_TO_WRITING = 8;

    /** About what a quick store takes. It tells that a batch will be slow to write before one has been. */
    private static final Duration WRITING_A_DOCUMENT = Duration.ofNanos(10_000);

    /** How often it looks again while it waits for something that does not wake it, such as another member's work. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    private static final Duration UNTIL_WOKEN = Duration.ofHours(1);

    private static final Duration THROTTLED_REST = Duration.ofMillis(50);

    private final RedactedLog log;
    private final LogTail tail;
    private final TailWatch watch;
    private final FollowerWork work;
    private final Supplier<PartitionSet> ownership;
    private final Supplier<Pace> paces;
    private final InstantSource clock;
    private final Throttle throttle;
    private final ReadAhead reading;

    private volatile boolean mustReview = true;
    private volatile boolean isRoutineReviewDue;
    private volatile boolean isInStep;
    private volatile Runnable wake = () -> {};
    /** Since when it has had work that the ceiling keeps it from; null if it has none. */
    private @Nullable Instant blockedAt;
    /** From a review until the head, it reads the log itself and saves its place, whether or not an event matches. */
    private boolean isCatchingUp;

    private PartitionSet owned = PartitionSet.NONE;
    private Pace pace = Pace.FREE;
    private Checkpoint place = Checkpoint.START;
    private long reviewedAtRewinds;
    private boolean isPlaced;
    private boolean tookAll = true;
    private Duration lastWrite = Duration.ZERO;

    /** Creates a follower that asks {@code paces}, which reads the catalog, before it acts on anything that it read. */
    public Follower(
            LogTail tail,
            FollowerWork work,
            Supplier<PartitionSet> ownership,
            Supplier<Pace> paces,
            Scheduler scheduler) {
        this.log = tail.log().upTo(work.horizon());
        this.tail = tail;
        this.watch = tail.watch(work.filter(), () -> wake.run());
        this.work = work;
        this.ownership = ownership;
        this.paces = paces;
        this.clock = scheduler.clock();
        this.throttle = new Throttle(clock);
        this.reading = new ReadAhead(log.asStored(), scheduler.errands());
    }

    /** Sets what is called when an event that matches has been appended. */
    void onMatch(Runnable wake) {
        this.wake = wake;
    }

    /**
     * Makes the next step begin by finding out anew what it owns, where it is in the log and how fast it may go. A follower
     * that has nothing to do calls no store, so whoever runs it calls this from time to time.
     */
    public void review() {
        mustReview = true;
    }

    boolean isInStep() {
        return isInStep;
    }

    /** As {@link #review}, but lets a batch go on gathering. Cutting each short would write a backlog's keys many times over. */
    void reviewAfterBatch() {
        isRoutineReviewDue = true;
    }

    @Override
    public Duration step() {
        boolean failed = true;
        isInStep = true;
        try {
            Duration rest = BatchMemory.during(() -> isReviewDue() ? resume() : follow());
            failed = false;
            return rest;
        } finally {
            isInStep = false;
            if (failed) {
                review();
            }
        }
    }

    private boolean isReviewDue() {
        return mustReview
                || isRoutineReviewDue
                || log.rewinds() != reviewedAtRewinds
                || (blockedAt != null && hasPassed(blockedAt, RETRY))
                || !ownership.get().equals(owned);
    }

    private Duration resume() {
        mustReview = false;
        isRoutineReviewDue = false;
        isPlaced = false;
        blockedAt = null;
        if (reviewedAtRewinds != log.rewinds()) {
            reading.forget();
        }
        reviewedAtRewinds = log.rewinds();
        owned = ownership.get();
        if (owned.isEmpty()) {
            return UNTIL_WOKEN;
        }
        pace = paces.get();
        double share = (double) owned.size() / Partitions.COUNT;
        int allowance = throttle.allowance(pace);
        FollowerWork.ResumePoint standing = work.resume(owned, (int) Math.ceil(allowance * share));
        if (standing instanceof FollowerWork.ResumePoint.Ready at) {
            place = Checkpoint.at(log, at.position());
            isPlaced = true;
            isCatchingUp = true;
            if (at.isPreparing()) {
                review();
            }
            return follow();
        }
        if (!pace.paused() || standing instanceof FollowerWork.ResumePoint.Preparing) {
            review();
        }
        if (standing instanceof FollowerWork.ResumePoint.Preparing preparing) {
            throttle.spend(pace, preparing.documents() / share);
            return preparing.documents() > 0 && pace.perSecond() != null ? THROTTLED_REST : Duration.ZERO;
        }
        return pace.paused() ? UNTIL_WOKEN : allowance == 0 ? THROTTLED_REST : RETRY;
    }

    private Duration follow() {
        Position from = place.position();
        if (!isPlaced || (!isCatchingUp && watch.isQuietAfter(from))) {
            return mustReview ? Duration.ZERO : UNTIL_WOKEN;
        }
        return isCatchingUp ? runBatch(from) : work.inTurn(() -> runBatch(from));
    }

    private Duration runBatch(Position from) {
        Position ceiling = work.ceiling(owned);
        Instant began = clock.instant();
        FollowerWork.WorkBatch batch = work.begin(owned, from);
        Duration rest;
        do {
            rest = feed(batch, ceiling);
        } while (rest.isZero() && !mustReview && !batch.isFull() && !hasPassed(began, gatheringTime(batch)));
        if (place.position().isAfter(from)) {
            commit(batch);
        }
        return mustReview ? Duration.ZERO : rest;
    }

    private void commit(FollowerWork.WorkBatch batch) {
        Instant began = clock.instant();
        if (!batch.commit(place)) {
            tail.wake();
            review();
        }
        lastWrite = Duration.between(began, clock.instant());
    }

    private Duration gatheringTime(FollowerWork.WorkBatch batch) {
        Duration writing = Collections.max(List.of(lastWrite, WRITING_A_DOCUMENT.multipliedBy(batch.documents())));
        return Collections.max(List.of(
                SHORTEST_BATCH, Collections.min(List.of(writing.multipliedBy(GATHERING_TO_WRITING), LONGEST_BATCH))));
    }

    /** Gives a batch one read's worth of events, and returns how long to rest before the next. */
    private Duration feed(FollowerWork.WorkBatch batch, Position ceiling) {
        if (isOvertaken()) {
            return Duration.ZERO;
        }
        skipQuiet(ceiling);
        if (pace.paused()) {
            isCatchingUp = false;
            return UNTIL_WOKEN;
        }
        if (!ceiling.isAfter(place.position())) {
            return atCeiling();
        }
        blockedAt = null;
        int allowance = throttle.allowance(pace);
        if (allowance == 0) {
            return THROTTLED_REST;
        }
        int wanted = Math.max(THROTTLED_READ_EVENTS, Math.min(allowance, READ_EVENTS));
        // The tail may have yet to read what lies below a ceiling.
        Optional<List<Event>> shared = isCatchingUp
                ? Optional.empty()
                : tail.after(place, wanted).filter(events -> !events.isEmpty() || ceiling.equals(Position.END));
        List<Event> read = log.redact(shared.orElseGet(() -> reading.after(place, wanted)));
        if (isOvertaken()) {
            return Duration.ZERO;
        }
        if (read.isEmpty()) {
            isCatchingUp = false;
            return UNTIL_WOKEN;
        }
        // Asked after the read, so that no event appended after a pause was acknowledged is ever acted on.
        Pace ordered = paces.get();
        if (!ordered.equals(pace)) {
            review();
            return Duration.ZERO;
        }
        List<Event> offered = cut(read, ceiling, allowance);
        if (offered.isEmpty()) {
            return atCeiling();
        }
        if (offered.size() == READ_EVENTS && tookAll && shared.isEmpty()) {
            reading.fetchAhead(Checkpoint.of(offered.get(READ_EVENTS - 1)), READ_EVENTS);
        }
        List<Event> taken = offered.subList(0, batch.take(offered));
        tookAll = taken.size() == offered.size();
        place = Checkpoint.of(taken.get(taken.size() - 1));
        if (pace.perSecond() != null) {
            throttle.spend(
                    pace, (double) taken.stream().filter(work.filter()::matches).count());
        }
        if (taken.size() < read.size()) {
            return pace.perSecond() == null ? Duration.ZERO : THROTTLED_REST;
        }
        if (read.size() == wanted || taken.stream().mapToLong(Event::size).sum() >= ReadAhead.bytes() / 2) {
            return Duration.ZERO;
        }
        // A short read has most likely reached the head: finish the batch, and then look again at once.
        isCatchingUp = false;
        return Duration.ofNanos(1);
    }

    /** Returns whether the log has changed under it, and if so has it find its place anew. */
    private boolean isOvertaken() {
        boolean isOvertaken = !work.canGoOnAfter(place.position()) || log.rewinds() != reviewedAtRewinds;
        if (isOvertaken) {
            review();
        }
        return isOvertaken;
    }

    private void skipQuiet(Position ceiling) {
        Checkpoint skipped = watch.skip(place);
        if (!skipped.position().isAfter(ceiling)) {
            place = skipped;
        } else if (skipped.position().isAfter(place.position()) && ceiling.isAfter(place.position())) {
            place = place.max(Checkpoint.at(log, ceiling));
        }
    }

    private Duration atCeiling() {
        isCatchingUp = false;
        if (watch.isQuietAfter(place.position())) {
            blockedAt = null;
            return UNTIL_WOKEN;
        }
        blockedAt = blockedAt == null ? clock.instant() : blockedAt;
        return RETRY;
    }

    private List<Event> cut(List<Event> events, Position ceiling, int allowance) {
        Filter filter = work.filter();
        int matching = 0;
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            if (event.position().isAfter(ceiling)
                    || (allowance < events.size() && filter.matches(event) && ++matching > allowance)) {
                return events.subList(0, i);
            }
        }
        return events;
    }

    private boolean hasPassed(Instant since, Duration time) {
        Instant now = clock.instant();
        return now.isBefore(since) || !now.minus(time).isBefore(since);
    }
}
