package dev.millrace.internal.view.live;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.source.SourceStatus;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What all of a member's live queries share.
 *
 * @param catalogFailure says, without a call, why the catalog could not be read
 * @param memory for the pages that are kept
 * @param runs counts the queries and searches that are made
 */
record LiveServices(
        LogTail tail,
        Supplier<Optional<TaskFailure>> catalogFailure,
        LiveSettings settings,
        ByteBudget memory,
        Counter runs) {
    /** How long a copy may take to reach the head before its pages are stale. */
    static final Duration GRACE = Duration.ofSeconds(2);

    /** How long a store or a query may take to answer before the pages that wait for it are stale. */
    static final Duration OVERDUE = Duration.ofSeconds(5);

    /** How soon something that failed, or stood still, is tried again. */
    static final Duration RETRY = Duration.ofMillis(500);

    private static final Duration SOURCE_LAG = Duration.ofSeconds(15);

    static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    /** Returns why this member may not hear of an event or a switch. It calls no store. */
    Optional<String> outage() {
        return tail.failure()
                .or(catalogFailure)
                .map(TaskFailure::message)
                .or(() -> tail.silence().compareTo(OVERDUE) > 0
                        ? Optional.of("the log does not answer; check its server")
                        : Optional.empty());
    }

    /** Returns why the log may lack changes to the source of one of some generations. */
    Optional<String> sourceTrouble(List<Generation> generations) {
        Set<String> names = generations.stream()
                .flatMap(each -> Stream.ofNullable(
                        SourceEvents.sourceOf(each.outline().filter().streamPrefix())))
                .collect(Collectors.toSet());
        return names.isEmpty()
                ? Optional.empty()
                : settings.sources().get().stream()
                        .filter(source -> names.contains(source.name()))
                        .flatMap(source -> troubleOf(source).map(why -> "source " + source.name() + why).stream())
                        .findFirst();
    }

    private static Optional<String> troubleOf(SourceStatus source) {
        return switch (source.state()) {
            case PAUSED -> Optional.of(" is paused; resume it");
            case SCANNING -> Optional.of(" is scanning; wait for that to end");
            case WAITING -> Optional.of(" waits: " + source.error());
            case FOLLOWING ->
                Optional.ofNullable(source.lag())
                        .filter(lag -> lag.compareTo(SOURCE_LAG) > 0)
                        .map(lag -> " is behind its database; see its status for its lag");
        };
    }
}
