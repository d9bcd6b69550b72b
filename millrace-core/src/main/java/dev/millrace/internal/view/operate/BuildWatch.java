package dev.millrace.internal.view.operate;

import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.storage.CopyProgress;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Watches one build from this member: how far it is, how fast it goes, and whether it has caught up. For one thread. */
final class BuildWatch {
    /**
     * Under steady writes a build is never at the head, so it counts as caught up once it gets to where the view stood
     * no longer ago than this. That is also about the longest that a read waits after the switch.
     */
    private static final Duration CLOSE_BEHIND = Duration.ofSeconds(3);

    private static final int REST_TO_SEARCH = 20;
    private static final Duration RATE_WINDOW = Duration.ofSeconds(5);

    /** Of a build that both folds and indexes. */
    private static final double FOLDING_SHARE = 0.7;

    private final ViewStorage storage;
    private final LogReader log;
    private final TailWatch tail;
    private final InstantSource clock;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private double progress;
    private Instant hasProblemsUntil = Instant.MIN;

    private record Sample(Instant time, Position goal, double progress, double items) {}

    /** What was seen of a build. */
    record Sighting(
            double progress,
            boolean caughtUp,
            double rate,
            @Nullable Duration timeLeft) {
        static final Sighting NONE = new Sighting(0, false, 0, null);
    }

    BuildWatch(ViewStorage storage, Generation build, InstantSource clock) {
        this.tail = storage.stores().tail().watch(build.outline().filter(), () -> {});
        this.storage = storage;
        this.log = storage.stores().log();
        this.clock = clock;
    }

    /**
     * Looks at a build.
     *
     * @param goal how far the view has got now, which a build must reach
     */
    Sighting look(Generation build, Generation live, Position goal) {
        boolean folds = !build.documents().equals(live.documents());
        List<CopyProgress> copies = storage.of(build).servingProgress();
        CopyProgress folded = copies.get(0);
        Optional<Position> reached = folded.reached();
        double items = 0;
        double done = folded.filledShare();
        if (folds) {
            long total = log.countAfter(Position.START);
            items = Math.max(0, total - log.countAfter(reached.orElse(Position.START)));
            done = total == 0 ? done : items / total;
        }
        for (CopyProgress copy : copies.subList(1, copies.size())) {
            done = folds
                    ? FOLDING_SHARE * done + (1 - FOLDING_SHARE) * copy.filledShare()
                    : Math.min(done, copy.filledShare());
            reached = reached.flatMap(others -> copy.reached().map(others::min));
        }
        if (!folds) {
            items = done * storage.of(live).cachedCounts().total().documents();
        }
        progress = Math.max(progress, Math.min(done, 0.99));
        var now = new Sample(clock.instant(), tail.lower(goal.max(build.floor())), progress, items);
        samples.removeIf(old -> old.time.isBefore(now.time.minus(RATE_WINDOW)));
        samples.add(now);
        return reached.filter(position -> isCloseBehind(position, now.time)).isPresent()
                ? new Sighting(1, true, rateOf(Sample::items), Duration.ZERO)
                : new Sighting(progress, false, rateOf(Sample::items), timeLeft());
    }

    /** Runs a search for new problems, unless one has lately found some. Outside the grid it may read much of the store. */
    boolean hasNewProblems(BooleanSupplier search) {
        Instant began = clock.instant();
        if (began.isBefore(hasProblemsUntil)) {
            return true;
        }
        boolean found = search.getAsBoolean();
        hasProblemsUntil =
                found ? began.plus(Duration.between(began, clock.instant()).multipliedBy(REST_TO_SEARCH)) : Instant.MIN;
        return found;
    }

    private boolean isCloseBehind(Position reached, Instant now) {
        return samples.stream()
                .anyMatch(sample -> !sample.time.isBefore(now.minus(CLOSE_BEHIND)) && !sample.goal.isAfter(reached));
    }

    private @Nullable Duration timeLeft() {
        double perSecond = rateOf(Sample::progress);
        return perSecond == 0 ? null : Duration.ofSeconds((long) Math.ceil((1 - progress) / perSecond));
    }

    private double rateOf(ToDoubleFunction<Sample> measure) {
        Sample first = samples.getFirst();
        Sample last = samples.getLast();
        long millis = Duration.between(first.time, last.time).toMillis();
        return millis <= 0
                ? 0
                : Math.max(0, measure.applyAsDouble(last) - measure.applyAsDouble(first)) * 1_000 / millis;
    }
}
