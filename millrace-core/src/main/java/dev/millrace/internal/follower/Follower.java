package dev.millrace.internal.follower;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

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

    /** How often it looks for what nothing wakes it for: a lost partition, a replaced log, another member's resume. */
    private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(1);

    private static final Duration THROTTLED_REST = Duration.ofMillis(50);

    private final LogReader log;
    private final FollowerWork work;
    private final Supplier<PartitionSet> ownership;
    private final Supplier<Pace> paces;
    private final InstantSource clock;
    private final Throttle throttle;
    private final ReadAhead reading;

    private volatile boolean mustReview = true;
    private Instant reviewedAt = Instant.MIN;
    private PartitionSet owned = PartitionSet.NONE;
    private Pace pace = Pace.FREE;
    private Checkpoint place = Checkpoint.START;
    private boolean isPlaced;
    private boolean tookAll = true;
    private Duration batchTime = SHORTEST_BATCH;

    /** Creates a follower that asks {@code paces}, which reads the catalog, before it acts on anything that it read. */
    public Follower(
            LogReader log,
            FollowerWork work,
            Supplier<PartitionSet> ownership,
            Supplier<Pace> paces,
            Scheduler scheduler) {
        this.log = log;
        this.work = work;
        this.ownership = ownership;
        this.paces = paces;
        this.clock = scheduler.clock();
        this.throttle = new Throttle(clock);
        this.reading = new ReadAhead(log, scheduler.errands());
    }

    /** Makes the next step begin by finding out anew what it owns, where it is in the log and how fast it may go. */
    public void review() {
        mustReview = true;
    }

    @Override
    public Duration step() {
        boolean failed = true;
        try {
            Duration rest = isReviewDue() ? resume() : follow();
            failed = false;
            return rest;
        } finally {
            if (failed) {
                review();
            }
        }
    }

    private boolean isReviewDue() {
        return mustReview
                || hasPassed(reviewedAt, REVIEW_INTERVAL)
                || !ownership.get().equals(owned);
    }

    private Duration resume() {
        mustReview = false;
        isPlaced = false;
        owned = ownership.get();
        reviewedAt = clock.instant();
        if (owned.isEmpty()) {
            return REVIEW_INTERVAL;
        }
        pace = paces.get();
        double share = (double) owned.size() / Partitions.COUNT;
        int allowance = throttle.allowance(pace);
        FollowerWork.ResumePoint standing = work.resume(owned, (int) Math.ceil(allowance * share));
        if (standing instanceof FollowerWork.ResumePoint.Ready at) {
            place = Checkpoint.at(log, at.position());
            isPlaced = true;
            return follow();
        }
        mustReview = !pace.paused() || standing instanceof FollowerWork.ResumePoint.Preparing;
        if (standing instanceof FollowerWork.ResumePoint.Preparing preparing) {
            throttle.spend(pace, preparing.documents() / share);
            return preparing.documents() > 0 && pace.perSecond() != null ? THROTTLED_REST : Duration.ZERO;
        }
        return allowance == 0 && !pace.paused() ? THROTTLED_REST : REVIEW_INTERVAL;
    }

    private Duration follow() {
        if (!isPlaced || pace.paused()) {
            return REVIEW_INTERVAL;
        }
        Position ceiling = work.ceiling(owned);
        Position from = place.position();
        Instant began = clock.instant();
        FollowerWork.WorkBatch batch = work.begin(owned, from);
        Duration rest;
        do {
            rest = feed(batch, ceiling);
        } while (rest.isZero() && !mustReview && !hasPassed(began, batchTime));
        if (place.position().isAfter(from)) {
            commit(batch);
        }
        return mustReview ? Duration.ZERO : rest;
    }

    private void commit(FollowerWork.WorkBatch batch) {
        Instant began = clock.instant();
        if (!batch.commit(place)) {
            review();
        }
        Duration gathering = Duration.between(began, clock.instant()).multipliedBy(GATHERING_TO_WRITING);
        batchTime = Collections.max(List.of(SHORTEST_BATCH, Collections.min(List.of(gathering, LONGEST_BATCH))));
    }

    /** Gives a batch one read's worth of events, and returns how long to rest before the next. */
    private Duration feed(FollowerWork.WorkBatch batch, Position ceiling) {
        if (!ceiling.isAfter(place.position())) {
            return REVIEW_INTERVAL;
        }
        int allowance = throttle.allowance(pace);
        if (allowance == 0) {
            return THROTTLED_REST;
        }
        int wanted = Math.max(THROTTLED_READ_EVENTS, Math.min(allowance, READ_EVENTS));
        List<Event> read = reading.after(place, wanted);
        if (read.isEmpty()) {
            return REVIEW_INTERVAL;
        }
        // Asked after the read, so that no event appended after a pause was acknowledged is ever acted on.
        Pace ordered = paces.get();
        if (!ordered.equals(pace)) {
            review();
            return Duration.ZERO;
        }
        List<Event> offered = cut(read, ceiling, allowance);
        if (offered.isEmpty()) {
            return REVIEW_INTERVAL;
        }
        if (offered.size() == READ_EVENTS && tookAll) {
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
        // A short read has most likely reached the head: finish the batch, and then look again at once.
        return read.size() < wanted ? Duration.ofNanos(1) : Duration.ZERO;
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
