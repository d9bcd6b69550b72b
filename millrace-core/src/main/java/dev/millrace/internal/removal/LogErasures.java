package dev.millrace.internal.removal;

import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.erasure.SiteStatus;
import dev.millrace.failure.Code;
import dev.millrace.internal.catalog.CatalogRecord;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.Floor;
import dev.millrace.internal.log.notice.Floors;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out what applications and operators ask about erasures. It is safe for any number of threads. */
public final class LogErasures implements Erasures {
    private static final Backoff DONE_POLL = Backoff.ofMillis(20, 500);

    private final EventLog log;
    private final CatalogRecord<Agenda> agenda;
    private final ErasureRequests requests;
    private final Duration purgeEvery;
    private final Supplier<Optional<Site>> ownSite;
    private final Runnable onWanted;

    /** Takes in {@code ownSite} this process's site, if it is one, and in {@code onWanted} what is told that a purge is due. */
    public LogErasures(
            EventLog log,
            ErasureRequests requests,
            Duration purgeEvery,
            Supplier<Optional<Site>> ownSite,
            Runnable onWanted) {
        this.log = log;
        this.agenda = Agenda.in(log.store());
        this.requests = requests;
        this.purgeEvery = purgeEvery;
        this.ownSite = ownSite;
        this.onWanted = onWanted;
    }

    @Override
    public Erasure eraseStream(String stream) {
        return receiptOf(requests.ofStream(SystemStreams.ofUser(stream)));
    }

    @Override
    public Erasure eraseTag(String tag) {
        return receiptOf(requests.ofTag(Names.checkId("tag", tag)));
    }

    @Override
    public Erasure eraseAgain(
            Map<String, List<Long>> streams, @Nullable Instant recordedUpTo, List<Erasure.Expired> alsoExpired) {
        return receiptOf(requests.ofReceipt(streams, recordedUpTo, alsoExpired));
    }

    @Override
    public void purge() {
        log.head();
        long requested = log.reader().notices().erasures();
        agenda.update(now -> now.wanting(requested));
        onWanted.run();
    }

    @Override
    public Optional<Erasure> find(String id) {
        return receipts().find(id);
    }

    @Override
    public List<Erasure> list(@Nullable String before, int limit) {
        return receipts().list(before, Limits.checkPageItems(limit));
    }

    @Override
    public Erasure await(String id, Duration patience) {
        Position request = receiptOf(id).position();
        for (var wait = new Wait(patience, DONE_POLL);
                !wait.isOver()
                        && request.isAfter(log.reader().notices().floors().purgedThrough());
                log.head()) {
            wait.pause();
        }
        Erasure receipt = receiptOf(id);
        if (receipt.state() != Erasure.State.DONE) {
            throw Code.NOT_CAUGHT_UP.failure(
                    "erasure " + id + " is not done; it waits for " + String.join("; and for ", receipt.waitingFor()));
        }
        return receipt;
    }

    @Override
    public List<SiteStatus> sites() {
        log.head();
        Agenda now = agenda.read();
        Position goal = now.goal(log.reader());
        return now.sites().entrySet().stream()
                .map(site -> new SiteStatus(
                        site.getValue().name(),
                        site.getKey(),
                        site.getValue().reportedAt(),
                        site.getValue().blocking(goal),
                        now.rules().entrySet().stream()
                                .filter(rule -> !SystemStreams.isId(
                                        rule.getValue().rule().streams()))
                                .map(rule -> needOf(
                                        rule.getValue().rule(),
                                        site.getValue().needs().get(rule.getKey())))
                                .distinct()
                                .toList()))
                .sorted(Comparator.comparing(SiteStatus::name).thenComparing(SiteStatus::reportedAt))
                .toList();
    }

    @Override
    public void forgetSite(String name) {
        Optional<Site> own = ownSite.get();
        Map<String, SiteReport> named = new HashMap<>(agenda.read().sites());
        named.values().removeIf(site -> !site.name().equalsIgnoreCase(name));
        if (named.isEmpty()) {
            throw Code.NOT_FOUND.failure("there is no site " + (Names.isName(name) ? name : "of that name")
                    + "; list the sites to see which there are");
        }
        SiteReport itself = own.map(site -> named.remove(site.store())).orElse(null);
        Optional<String> place = own.flatMap(Site::searchStore);
        if (itself != null && named.isEmpty() && itself.usingOnly(place).equals(itself)) {
            throw Code.WRONG_STATE.failure("site " + name
                    + " is this very one, so it is not gone; ask a member of another site once this one has stopped");
        }
        own.ifPresent(site -> named.values().forEach(gone -> site.dropOther(gone.name())));
        agenda.update(now -> {
            Agenda fewer = now.without(named.keySet());
            return itself == null
                    ? fewer
                    : fewer.with(
                            own.orElseThrow().store(),
                            now.sites()
                                    .getOrDefault(own.orElseThrow().store(), itself)
                                    .usingOnly(place));
        });
        onWanted.run();
    }

    /** Returns the id of the document store of this process's site, if it is one. */
    public Optional<String> ownStore() {
        return ownSite.get().map(Site::store);
    }

    /** Returns what retention has deleted so far. */
    public List<ExpiredHistory> expired() {
        log.head();
        return log.reader().notices().floors().floors().stream()
                .map(Floor::history)
                .toList();
    }

    /** Notes that the events which are about to be restored come from a log with this history. */
    public void restoreExpired(List<ExpiredHistory> history) {
        var turn = new RemovalTurn(log);
        for (var wait = new Wait(Lease.SILENCE.multipliedBy(2), DONE_POLL); !history.isEmpty(); wait.pause()) {
            log.head();
            Notices known = log.reader().notices();
            Floors floors = known.floors();
            for (ExpiredHistory each : history) {
                floors = floors.raising(Floor.restored(each));
            }
            if (!floors.isOpen() && turn.close(known, floors)) {
                return;
            }
            if (wait.isOver()) {
                throw Code.OVERLOADED.failure("retention is busy deleting events; try again shortly");
            }
        }
    }

    private static SiteStatus.Need needOf(RetentionRule rule, SiteReport.@Nullable Needs needs) {
        return needs == null
                ? new SiteStatus.Need(rule.streams(), Position.START, null)
                : new SiteStatus.Need(
                        rule.streams(),
                        needs.lowest(),
                        needs.followers().entrySet().stream()
                                .filter(follower -> needs.asOf().isAfter(follower.getValue()))
                                .min(Map.Entry.comparingByValue())
                                .map(Map.Entry::getKey)
                                .orElse(null));
    }

    private Erasure receiptOf(String id) {
        return find(id).orElseThrow(Receipts::notFound);
    }

    private Receipts receipts() {
        return new Receipts(log.reader(), agenda::read, purgeEvery);
    }
}
