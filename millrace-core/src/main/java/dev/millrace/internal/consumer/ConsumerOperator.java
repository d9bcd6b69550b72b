package dev.millrace.internal.consumer;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.follower.Backlog;
import dev.millrace.internal.follower.Checkpoint;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer's status and controls. They work on the stores alone, so the consumer need not run in this process. */
final class ConsumerOperator implements ConsumerControl {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerOperator.class);
    private static final Backoff CAUGHT_UP_POLL = Backoff.ofMillis(5, 200);

    private final String name;
    private final ConsumerStorage storage;
    private final LogTail tail;
    private final LogReader log;
    private final InstantSource clock;
    private final Calls calls = new Calls();
    private volatile @Nullable TailWatch watch;
    private volatile @Nullable Local local;

    /** This member's share of the consumer. */
    interface Local {
        /** Makes it read the record again at once. */
        void review();

        Optional<String> waitingFor();
    }

    ConsumerOperator(String name, ConsumerStorage storage, LogTail tail, InstantSource clock) {
        this.name = name;
        this.storage = storage;
        this.tail = tail;
        this.log = storage.log();
        this.clock = clock;
    }

    ConsumerStorage storage() {
        return storage;
    }

    Calls calls() {
        return calls;
    }

    void setLocal(@Nullable Local running) {
        local = running;
    }

    boolean exists() {
        return storage.exists(storage.record().read());
    }

    @Override
    public ConsumerStatus status() {
        return statusIfAny().orElseThrow(() -> Consumers.notFound(name));
    }

    Optional<ConsumerStatus> statusIfAny() {
        return storage.attempt(entry -> {
            Optional<ConsumerStatus> status = storage.exists(entry) ? Optional.of(statusOf(entry)) : Optional.empty();
            return storage.isCurrent(entry) ? Optional.of(status) : Optional.empty();
        });
    }

    private ConsumerStatus statusOf(ConsumerEntry entry) {
        Run run = storage.run(entry);
        // In this order, since a hold is stored before the checkpoint passes its event.
        Position position = run.checkpoints().read().lowest(PartitionSet.ALL).position();
        Backlog backlog = Backlog.after(position, watchOf(filterOf(entry)), log, clock);
        HeldStreams held = HeldStreams.in(run.holds());
        return new ConsumerStatus(
                entry.name().isEmpty() ? name : entry.name(),
                position,
                backlog.events() + held.events(),
                Collections.max(List.of(backlog.age(), held.age(clock.instant()))),
                held.streams(),
                entry.pace().paused(),
                entry.pace().perSecond(),
                Optional.ofNullable(local)
                        .flatMap(Local::waitingFor)
                        .or(held::describe)
                        .orElse(null));
    }

    @Override
    public Problems problems(@Nullable String cursor, int limit) {
        Limits.checkPageItems(limit);
        return read(entry -> storage.run(entry).holds().problems(cursor, limit));
    }

    @Override
    public void awaitCaughtUp(Duration patience) {
        Position head = log.head();
        for (var wait = new Wait(patience, CAUGHT_UP_POLL);
                !read(entry -> hasHandled(storage.run(entry), filterOf(entry), head));
                wait.pause()) {
            if (wait.isOver()) {
                ConsumerStatus status = status();
                throw Code.NOT_CAUGHT_UP.failure("consumer " + status.name() + " has a lag of " + status.lag() + "; "
                        + (status.paused()
                                ? "it is paused, so resume it"
                                : Objects.requireNonNullElse(
                                        status.error(), "wait longer, and see that a member runs it")));
            }
        }
    }

    /** Returns whether a run has passed a position on all members, and holds no stream. */
    boolean hasHandled(Run run, Filter filter, Position position) {
        return run.checkpoints().read().covers(PartitionSet.ALL, watchOf(filter).lower(position))
                && run.holds().isEmpty();
    }

    @Override
    public void pause() {
        changePace(old -> new Pace(true, old.perSecond()));
    }

    @Override
    public void resume() {
        changePace(old -> new Pace(false, old.perSecond()));
    }

    @Override
    public void throttle(double perSecond) {
        changePace(old -> new Pace(old.paused(), Pace.checkRate(perSecond)));
    }

    @Override
    public void unthrottle() {
        changePace(old -> new Pace(old.paused(), null));
    }

    @Override
    public void reset(Position after) {
        if (!after.equals(Position.END) && !log.has(after)) {
            throw Code.UNKNOWN_POSITION.failure("this log has no event at position " + after
                    + "; reset the consumer to the position of an event, to the start or to the head");
        }
        Checkpoint to = Checkpoint.at(log, after);
        Position head = log.head();
        Progress start = new Progress(log.id(), List.of()).raise(PartitionSet.ALL, to);
        storage.attempt(seen -> {
            Progress passed = storage.run(existing(seen)).checkpoints().read();
            boolean isSameLog = passed.log().equals(log.id());
            FilterHistory kept = isSameLog
                    ? seen.history().upTo(to.position().min(passed.highest().position()))
                    : FilterHistory.NONE;
            return storage.beginRun(
                    seen,
                    start,
                    partition -> isSameLog
                            && !after.equals(Position.END)
                            && passed.of(partition).isAfter(after),
                    entry -> entry.filter() == null
                            ? entry
                            : entry.withSince(head).withHistory(kept.continuing(to.position(), entry.filter())));
        });
        LOG.info("Consumer {} has been reset to {}", name, to.position());
        reviewLocal();
    }

    @Override
    public void skip(String stream) {
        skip(stream, any -> true);
    }

    @Override
    public void skip(Problem problem) {
        skip(
                Names.checkId("stream", problem.key()),
                hold -> hold.shownStream().equals(problem.stream())
                        && hold.version().equals(problem.version()));
    }

    private void skip(String stream, Predicate<Hold> isMeant) {
        Names.checkId("stream", stream);
        Holds holds = storage.run(existing(storage.record().read())).holds();
        Hold hold = Stream.of(
                        Holds.keyOfTag(stream),
                        stream,
                        stream.equals(Hold.ERASURES.value()) ? SystemStreams.ERASURES.value() : stream)
                .flatMap(key -> holds.find(key).stream())
                .findFirst()
                .orElseThrow(() -> Code.WRONG_STATE.failure(
                        "consumer " + name + " does not hold " + stream + "; its problems list what it holds"));
        if (hold.attempts() == 0) {
            throw Code.WRONG_STATE.failure("the next event of " + stream + " has not failed in consumer " + name
                    + "; only one that has can be skipped, so look again once it has been tried");
        }
        if (!isMeant.test(hold)) {
            throw Code.WRONG_STATE.failure("consumer " + name + " now fails on event " + hold.version() + " of stream "
                    + hold.shownStream() + ", so nothing was skipped; look at its problems, and decide again");
        }
        for (Event failed : hold.read(log, 1, 1)) {
            holds.update(hold.key(), stored -> stored.map(now -> now.after(failed)));
            LOG.info("Consumer {} skips event {} of stream {}", name, failed.version(), failed.stream());
        }
        reviewLocal();
    }

    @Override
    public void drop() {
        storage.record().update(entry -> existing(entry).dropped());
        storage.sweep();
        storage.deleteLeases();
        LOG.info("Consumer {} has been dropped", name);
        reviewLocal();
    }

    private <T> T read(Function<ConsumerEntry, T> reading) {
        return storage.attempt(
                entry -> Optional.of(reading.apply(existing(entry))).filter(result -> storage.isCurrent(entry)));
    }

    private ConsumerEntry existing(ConsumerEntry entry) {
        if (!storage.exists(entry)) {
            throw Consumers.notFound(name);
        }
        return entry;
    }

    private static Filter filterOf(ConsumerEntry entry) {
        return Objects.requireNonNullElse(entry.filter(), Filter.ALL);
    }

    private TailWatch watchOf(Filter filter) {
        TailWatch known = watch;
        if (known == null || !known.filter().equals(filter)) {
            known = tail.watch(filter, () -> {});
            watch = known;
        }
        return known;
    }

    private void changePace(UnaryOperator<Pace> change) {
        storage.record().update(entry -> existing(entry).withPace(change.apply(entry.pace())));
        reviewLocal();
    }

    private void reviewLocal() {
        Optional.ofNullable(local).ifPresent(Local::review);
    }
}
