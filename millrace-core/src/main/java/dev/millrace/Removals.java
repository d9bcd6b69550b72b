package dev.millrace;

import dev.millrace.backend.Deployment;
import dev.millrace.document.DocumentStore;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.removal.DataHolder;
import dev.millrace.internal.removal.ErasureGuard;
import dev.millrace.internal.removal.ErasureMeters;
import dev.millrace.internal.removal.ErasureRequests;
import dev.millrace.internal.removal.LogErasures;
import dev.millrace.internal.removal.Remover;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.removal.Site;
import dev.millrace.internal.task.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One instance's purges and retention: the task that changes the log, and the one that answers for the site. */
final class Removals {
    private final EventLog log;
    private final Scheduler scheduler;
    private final Resources engines;
    private final Deployment deployment;
    private final LogErasures erasures;
    private volatile @Nullable RunningSite site;

    private record RunningSite(Site site, Scheduler.Running task) {}

    Removals(
            EventLog log,
            Supplier<List<RetentionRule>> rules,
            ErasureGuard guard,
            Duration purgeEvery,
            Scheduler scheduler,
            Resources engines,
            Deployment deployment) {
        this.log = log;
        this.scheduler = scheduler;
        this.engines = engines;
        this.deployment = deployment;

        Scheduler.Running remover = engines.keep(scheduler.start(
                "Purges and retention",
                new Remover(log, rules, purgeEvery, this::wakeSite, scheduler.clock(), deployment)));
        engines.keep(ErasureMeters.register(log.reader(), purgeEvery, deployment));
        this.erasures = new LogErasures(
                log, new ErasureRequests(log, guard), purgeEvery, () -> site().map(RunningSite::site), remover::wake);
    }

    LogErasures erasures() {
        return erasures;
    }

    void wakeSite() {
        site().ifPresent(running -> running.task.wake());
    }

    boolean answersForSite() {
        return site != null;
    }

    /** Makes purges and retention wait for this site, from now on. */
    synchronized void answerForSite(
            DocumentStore documents, Supplier<Optional<String>> searchStore, Supplier<List<DataHolder>> holders) {
        if (site == null) {
            var started = new Site(log, documents, searchStore, holders, deployment);
            site = new RunningSite(
                    started, engines.keep(scheduler.start("The site's share of purges and retention", started)));
        }
    }

    private Optional<RunningSite> site() {
        return Optional.ofNullable(site);
    }
}
