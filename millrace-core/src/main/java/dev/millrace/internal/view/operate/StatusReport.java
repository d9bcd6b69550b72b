package dev.millrace.internal.view.operate;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.follower.Backlog;
import dev.millrace.internal.follower.Checkpoints;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.PendingBuild;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.storage.GenerationStorage;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts one view's status together. It is most needed when a service is down, so it reports that rather than failing. */
public final class StatusReport {
    private final ViewStorage storage;
    private final LogReader log;
    private final TailWatch tail;
    private final ViewEntry entry;
    private final InstantSource clock;
    private final boolean searchIsUp;
    private @Nullable TaskFailure error;

    public StatusReport(
            ViewStorage storage,
            TailWatch tail,
            ViewEntry entry,
            InstantSource clock,
            boolean searchIsUp,
            @Nullable TaskFailure error) {
        this.storage = storage;
        this.log = storage.stores().log();
        this.tail = tail;
        this.entry = entry;
        this.clock = clock;
        this.searchIsUp = searchIsUp;
        this.error = error;
    }

    public ViewStatus make(Switcher switcher, boolean stalled, boolean storeIsUp) {
        Generation live = entry.requireLive();
        Optional<Position> watermark = ask(() -> storage.of(live).watermark(), Optional.empty());
        Census census = census(live, storeIsUp);
        Optional<Backlog> grid = backlog(
                watermark.orElseGet(() -> lowest(storage.of(live).documents().checkpoints(), storeIsUp)));
        Optional<Backlog> search = live.searchable()
                ? backlog(lowest(storage.of(live).indexCheckpoints(), storeIsUp)
                        .max(storage.of(live).shownByIndex()))
                : Optional.of(Backlog.NONE);
        Map<Part, Double> throttles = new EnumMap<>(Part.class);
        for (Part part : Part.values()) {
            throttles.compute(part, (same, none) -> entry.pace(part).perSecond());
        }
        PendingBuild build = entry.building();
        Generation previous = entry.previous();
        return new ViewStatus(
                live.outline().name(),
                live.outline().version(),
                live.number(),
                census.documents(),
                census.problems() + rejections(live),
                new ViewStatus.Lag(
                        grid.map(Backlog::events).orElse(null),
                        search.map(Backlog::events).orElse(null),
                        grid.map(Backlog::age).orElse(null),
                        search.map(Backlog::age).orElse(null)),
                Set.copyOf(entry.controls().paused()),
                Map.copyOf(throttles),
                build == null ? null : describe(build, switcher.stateOf(build), storeIsUp),
                previous == null
                        ? null
                        : new ViewStatus.Previous(
                                previous.number(), previous.outline().version()),
                entry.pinned().stream()
                        .map(each -> new ViewStatus.Previous(
                                each.number(), each.outline().version()))
                        .toList(),
                live.outline().schema().fields(),
                live.searchable(),
                watermark.isPresent()
                        || (!storage.of(live).mayBeInGrid()
                                && storage.of(live).cachedCounts().isKnown()),
                watermark.isPresent(),
                stalled,
                error == null ? null : error.message());
    }

    private ViewStatus.Build describe(PendingBuild build, Switcher.BuildState state, boolean storeIsUp) {
        Generation generation = build.generation();
        BuildWatch.Sighting seen = state.sighting();
        return new ViewStatus.Build(
                generation.number(),
                generation.outline().version(),
                build.kind(),
                seen.progress(),
                // Counting them is a search, which would make the server refresh an index that is being filled.
                census(generation, storeIsUp).problems() + (seen.caughtUp() ? rejections(generation) : 0),
                seen.caughtUp(),
                seen.rate(),
                seen.timeLeft(),
                state.held());
    }

    private Position lowest(Checkpoints checkpoints, boolean storeIsUp) {
        return progressOf(checkpoints, storeIsUp).lowest(PartitionSet.ALL).position();
    }

    private Progress progressOf(Checkpoints checkpoints, boolean storeIsUp) {
        return storeIsUp ? ask(checkpoints::read, checkpoints.cached()) : checkpoints.cached();
    }

    private Census census(Generation generation, boolean storeIsUp) {
        GenerationStorage copies = storage.of(generation);
        return ask(copies::gridCensus, Optional.<Census>empty())
                .orElseGet(() -> copies.countsIn(progressOf(copies.documents().checkpoints(), storeIsUp))
                        .total());
    }

    private Optional<Backlog> backlog(Position reached) {
        // A log that is known not to answer would keep the status for a whole time-out.
        return error != null && error.service() == Service.LOG
                ? Optional.empty()
                : ask(() -> Optional.of(Backlog.after(reached, tail, log, clock)), Optional.empty());
    }

    private long rejections(Generation generation) {
        return !generation.searchable() || generation.indexIdentity() == null || !searchIsUp
                ? 0
                : ask(() -> storage.of(generation).index().index().countRejections(), 0L);
    }

    private <T> T ask(Supplier<T> question, T unanswered) {
        try {
            return question.get();
        } catch (MillraceException e) {
            if (e.code() == Code.CLOSED) {
                throw e;
            }
            error = error == null ? TaskFailure.of(e) : error;
            return unanswered;
        }
    }
}
