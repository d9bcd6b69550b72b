package dev.millrace.internal.view.live;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.TailWatch;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.read.CopyProbe;
import dev.millrace.log.Position;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells the live queries of one copy of a view how far that has got. After an event that the view takes, a switch or a new subscriber
 * it makes a <em>round</em>: it waits for the copy to reach the log's head, or else notes how far it is. So however many queries
 * there are, one waits, and none runs in vain.
 */
final class CopyWatch implements Task {
    private static final Duration BETWEEN_QUERIES = Duration.ofMillis(20);

    /** Each search that follows a write has the index refreshed. */
    private static final Duration BETWEEN_SEARCHES = Duration.ofMillis(100);

    private static final Duration IDLE = Duration.ofSeconds(1);

    private final CopyProbe probe;
    private final LiveServices services;
    private final RedactedLog log;
    private final Listener listener;
    private final Scheduler.Running running;

    /** A watch lasts as long as it is held. */
    private final List<TailWatch> watches = new ArrayList<>();

    private List<Generation> watched = List.of();
    private long roundAt = System.nanoTime() - IDLE.toNanos();
    private boolean standsStill;
    private volatile @Nullable Long stepBegan;

    // Guarded by this.
    private boolean isDue;
    private long rounds;
    private Position asked = Position.START;
    private @Nullable Standing standing;

    /** Is called after each round, on the watch's thread. */
    interface Listener {
        void roundEnded(@Nullable Throwable failure);
    }

    CopyWatch(CopyProbe probe, LiveServices services, Scheduler scheduler, Listener listener) {
        this.probe = probe;
        this.services = services;
        this.log = services.tail().log();
        this.listener = listener;
        this.running = scheduler.start("Watching view " + probe.view() + " for live queries", this);
    }

    /** Returns the number of a round that begins after this call, and whose position is at least one that the copy has reached. */
    synchronized long ask(Position reached) {
        asked = asked.max(reached);
        markDue();
        return rounds + 1;
    }

    /** Returns null until a round has ended. Once it has been stale, only another round makes it current. It calls no store. */
    @Nullable
    Standing standing() {
        Long began = stepBegan;
        Optional<String> trouble = services.outage()
                .or(() -> began != null && LiveServices.since(began).compareTo(LiveServices.OVERDUE) > 0
                        ? Optional.of("a store of view " + probe.view() + " does not answer; check its server")
                        : Optional.empty());
        synchronized (this) {
            if (standing != null && standing.stale() == null && trouble.isPresent()) {
                standing = standing.staleFor(trouble.get());
            }
            return standing;
        }
    }

    /** Has it look whether the catalog has changed. */
    void wake() {
        running.wake();
    }

    void stop() {
        running.stop();
    }

    @Override
    public Duration step() {
        Duration pause =
                (probe.part() == Part.SEARCH ? BETWEEN_SEARCHES : BETWEEN_QUERIES).minus(LiveServices.since(roundAt));
        if (pause.compareTo(Duration.ZERO) > 0) {
            return pause;
        }
        stepBegan = System.nanoTime();
        try {
            return look();
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                isDue = true;
                standing = standing == null
                        ? null
                        : standing.staleFor(TaskFailure.of(e).message());
            }
            roundAt = System.nanoTime() + LiveServices.RETRY.toNanos();
            listener.roundEnded(e);
            return LiveServices.RETRY;
        } finally {
            stepBegan = null;
        }
    }

    private Duration look() {
        Standing last;
        Position floor;
        long round;
        boolean wasDue;
        synchronized (this) {
            wasDue = isDue;
            isDue = false;
            last = standing;
            floor = last == null ? asked : asked.max(last.position());
            round = ++rounds;
        }
        if (!wasDue && last == null) {
            return IDLE;
        }
        var copies = new Standing.Copies(probe.generations(), log.rewinds());
        Optional<String> sourceTrouble = services.sourceTrouble(copies.generations());
        if (!wasDue
                && last != null
                && last.stale() == null
                && last.copies().equals(copies)
                && sourceTrouble.isEmpty()) {
            return IDLE;
        }
        watch(copies.generations());
        roundAt = System.nanoTime();
        Position position = log.head();
        Optional<String> behind = awaitCopy(position);
        if (behind.isPresent()) {
            // A generation that has just gone live may be behind the one before. The pages then wait, rather than go
            // back.
            position = probe.reached().max(log.has(floor) ? floor : Position.START);
        }
        standsStill = behind.isPresent()
                && last != null
                && !position.isAfter(last.changedAt().max(last.position()));
        var next = new Standing(
                round,
                copies,
                position,
                probe.lastChangeUpTo(position),
                services.outage().or(() -> behind).or(() -> sourceTrouble).orElse(null));
        synchronized (this) {
            standing = next;
            asked = asked.isAfter(floor) ? asked : Position.START;
        }
        listener.roundEnded(null);
        if (standsStill) {
            roundAt = System.nanoTime() + LiveServices.RETRY.toNanos();
        }
        return behind.isPresent() ? Duration.ZERO : IDLE;
    }

    /** Returns why the copy has not reached a position. A wait polls the stores, so one that stands still is not waited for. */
    private Optional<String> awaitCopy(Position head) {
        try {
            probe.await(After.of(head).waitingUpTo(standsStill ? Duration.ZERO : LiveServices.GRACE));
            return Optional.empty();
        } catch (MillraceException e) {
            if (e.code() != Code.NOT_CAUGHT_UP) {
                throw e;
            }
            return Optional.of(probe.whyBehind());
        }
    }

    /** This must precede the read of the head, or an event between the two would be missed. */
    private void watch(List<Generation> generations) {
        if (!generations.equals(watched)) {
            watched = generations;
            watches.clear();
            generations.forEach(
                    each -> watches.add(services.tail().watch(each.outline().filter(), this::markDue)));
        }
    }

    private synchronized void markDue() {
        isDue = true;
        running.wake();
    }
}
