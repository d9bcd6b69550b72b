package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.log.VersionConflictException;
import dev.millrace.spi.source.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This member's part in one database's sources. One task keeps the lease and publishes the reports. Another does the work
 * while the lease is held, so a slow read costs no lease. The lease only saves effort: it is the writers that fence.
 */
final class DatabaseFollower implements AutoCloseable {
    private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final Duration ASKS_POLL = Duration.ofMillis(200);
    private static final Duration BUSY_ASKS_POLL = Duration.ofMillis(10);

    /** A feed is polled the less often the longer it has been quiet: by this share of that time, up to the longest rest. */
    private static final int QUIET_PER_REST = 100;

    private static final long SHORTEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(1) / 10;
    private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final Duration STEP_PATIENCE = Duration.ofSeconds(2);
    static final String UNDECLARED =
            "the member that follows its database does not declare it; declare the same sources of a database on every member, or drop it";

    private final String database;
    private final List<Source> declared;
    private final SourceServices services;
    private final String self = UUID.randomUUID().toString();
    private final Lease lease;
    private final Map<String, AtomicLong> asks = new HashMap<>();
    private final Semaphore working = new Semaphore(1);
    private final Scheduler.Running worker;
    private final Scheduler.Running keeper;

    private volatile boolean isHolder;
    private volatile long renewedAt = System.nanoTime() - RENEWAL_NANOS;
    private volatile boolean isClosing;
    private volatile @Nullable DatabaseRun run;
    private volatile Map<String, String> durable = Map.of();

    private long busyAt = System.nanoTime();

    private final Map<String, SourceReport> published = new HashMap<>();
    private boolean mayHoldLease;

    private long askedAt = System.nanoTime() - RECENT_NANOS;

    DatabaseFollower(String database, List<Source> declared, SourceServices services) {
        this.database = database;
        this.declared = declared;
        this.services = services;
        this.lease = services.registry().leaseOf(database, services.scheduler().clock());
        declared.forEach(source -> asks.put(source.name(), new AtomicLong()));
        String names = declared.stream().map(Source::name).collect(Collectors.joining(", "));
        this.worker = services.scheduler().start("Following " + names, this::work);
        this.keeper = services.scheduler().start("Keeping the lease of " + names, this::keep);
    }

    /** Returns the declared sources that are still to be run in this database. */
    List<Source> wanted() {
        return declared.stream()
                .filter(source -> services.registry()
                        .active(source.name())
                        .filter(entry -> entry.database().equals(database))
                        .isPresent())
                .toList();
    }

    boolean isHolder() {
        return isHolder;
    }

    /** Asks a source to catch up, and returns the number for {@link #hasAnswered}. */
    long ask(String source) {
        long ask = requireNonNull(asks.get(source)).incrementAndGet();
        worker.wake();
        return ask;
    }

    boolean hasAnswered(String source, long ask) {
        return runOf(source).filter(each -> each.answered().local() >= ask).isPresent();
    }

    /** Returns a source's report if this member runs it. */
    Optional<SourceReport> report(String source) {
        return runOf(source).map(each -> each.report(failure().orElse(null)));
    }

    Optional<String> failure() {
        return worker.failure().or(keeper::failure).map(TaskFailure::message);
    }

    /** Acts on a change to an entry at once. */
    void wake() {
        worker.wake();
        keeper.wake();
    }

    @Override
    public void close() {
        isClosing = true;
        worker.stop();
        keeper.close();
        DatabaseRun last = run;
        if (last != null && !isIdleSoon()) {
            last.abort();
        }
        worker.close();
        last = run;
        try {
            // A member that has been frozen may have been replaced, and must then touch nothing.
            boolean holds = isHolder && keeper.failure().isEmpty() && renew();
            if (last != null && last.disconnect(holds) && holds) {
                publish(last, true);
            }
            if (holds) {
                lease.release();
            }
        } catch (MillraceException down) {
            // The lease runs out, and the next holder goes on from the last progress.
            Optional.ofNullable(last).ifPresent(DatabaseRun::abort);
        }
    }

    private boolean isIdleSoon() {
        try {
            boolean isIdle = working.tryAcquire(STEP_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (isIdle) {
                working.release();
            }
            return isIdle;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private Optional<SourceRun> runOf(String source) {
        return Optional.ofNullable(run).map(open -> open.runs().get(source));
    }

    private Duration work() {
        working.acquireUninterruptibly();
        try {
            return follow();
        } catch (RuntimeException | Error e) {
            DatabaseRun failed = run;
            if (failed != null && !failed.disconnect(false)) {
                run = null;
            }
            if (!(e instanceof VersionConflictException)) {
                throw e;
            }
            // Fenced. Only a renewal of the lease may let this member fence the other in turn.
            isHolder = false;
            return Duration.ZERO;
        } finally {
            working.release();
        }
    }

    private Duration follow() {
        List<Source> wanted = isHolder ? wanted() : List.of();
        DatabaseRun open = run;
        if (open != null && !open.isFor(wanted, services.log().reader().rewinds())) {
            open.disconnect(false);
            open = null;
            run = null;
        }
        if (wanted.isEmpty()) {
            return Lease.SILENCE;
        }
        // A member that wakes from a freeze would take the slot from the one that has replaced it.
        if ((open == null || !open.isConnected()) && System.nanoTime() - renewedAt > Lease.SILENCE.toNanos()) {
            return Duration.ofNanos(RENEWAL_NANOS);
        }
        if (open == null) {
            durable = Map.of();
            open = new DatabaseRun(wanted, services, this::checkGoesOn);
            run = open;
        }
        List<Asks> before = answersOf(open);
        // Before the entries, so that a read which follows a request for a scan waits for that.
        Map<String, Long> asked = new HashMap<>();
        asks.forEach((source, count) -> asked.put(source, count.get()));
        if (open.step(services.registry().cached(), asked, durable)) {
            busyAt = System.nanoTime();
        }
        if (!answersOf(open).equals(before)) {
            services.answers().raise();
            if (services.isShared()) {
                keeper.wake();
            }
        }
        long rest = Math.min((System.nanoTime() - busyAt) / QUIET_PER_REST, LONGEST_REST_NANOS);
        return rest < SHORTEST_REST_NANOS ? Duration.ZERO : Duration.ofNanos(rest);
    }

    private static List<Asks> answersOf(DatabaseRun open) {
        return open.runs().values().stream().map(SourceRun::answered).toList();
    }

    private void checkGoesOn() {
        if (isClosing) {
            throw Code.CLOSED.failure("Millrace has been closed");
        }
    }

    private Duration keep() {
        boolean isDue = System.nanoTime() - renewedAt >= RENEWAL_NANOS;
        Map<String, SourceEntry> before = services.registry().cached();
        if (services.isShared() && !services.registry().refresh().equals(before)) {
            askedAt = System.nanoTime();
            worker.wake();
        }
        DatabaseRun open = run;
        if (wanted().isEmpty()) {
            return giveUp();
        }
        if (isDue) {
            mayHoldLease = true;
            isHolder = renew();
            if (!isHolder) {
                published.clear();
            }
            renewedAt = System.nanoTime();
            worker.wake();
        }
        if (isHolder && open != null) {
            publish(open, isDue);
            reportUndeclared();
        }
        if (!isHolder || !services.isShared()) {
            return Duration.ofNanos(RENEWAL_NANOS);
        }
        return System.nanoTime() - askedAt < RECENT_NANOS ? BUSY_ASKS_POLL : ASKS_POLL;
    }

    /** Releases the lease once the work has ended, which tells a drop that nothing will be made again. */
    private Duration giveUp() {
        isHolder = false;
        worker.wake();
        if (!working.tryAcquire()) {
            return BUSY_ASKS_POLL;
        }
        try {
            if (run != null) {
                return BUSY_ASKS_POLL;
            }
            if (mayHoldLease) {
                lease.release();
                mayHoldLease = false;
            }
            return Duration.ofNanos(RENEWAL_NANOS);
        } finally {
            working.release();
        }
    }

    /** Only one process can have an embedded log, so there any other holder has gone. */
    private boolean renew() {
        return lease.renew(self, other -> !services.isShared()).equals(self);
    }

    /** One feed serves a database, so a source that its holder does not declare stands still. That must not go unsaid. */
    private void reportUndeclared() {
        for (SourceEntry entry : services.registry().cached().values()) {
            String name = entry.name();
            if (!entry.dropped()
                    && entry.database().equals(database)
                    && !asks.containsKey(name)
                    && !published.containsKey(name)) {
                SourceReport last = services.registry().report(name);
                var report = new SourceReport(last.version(), last.progress(), null, UNDECLARED, last.answered());
                if (services.registry().publish(name, report)) {
                    published.put(name, report);
                }
            }
        }
    }

    /** @param all false for only the reports that another member's read waits for */
    private void publish(DatabaseRun open, boolean all) {
        Map<String, String> tokens = new HashMap<>();
        open.runs().forEach((name, each) -> {
            SourceReport report =
                    each.report(worker.failure().map(TaskFailure::message).orElse(null));
            SourceReport last = published.getOrDefault(name, SourceReport.NONE);
            boolean isNews = all ? !report.equals(last) : report.answered() != last.answered();
            if (isNews && services.registry().publish(name, report)) {
                published.put(name, report);
                last = report;
            }
            Optional.ofNullable(last.progress().bookmark().token()).ifPresent(token -> tokens.put(name, token));
        });
        durable = tokens;
    }
}
