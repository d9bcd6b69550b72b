package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.removal.ErasureGuard;
import dev.millrace.internal.removal.RetentionRule;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.log.Filter;
import dev.millrace.log.StreamId;
import dev.millrace.source.Keep;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import dev.millrace.spi.source.Source;
import dev.millrace.view.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sources of a deployment, as one member sees them: those that it declares and may run, and those that only others
 * do. It is safe for any number of threads.
 */
public final class Sources implements ViewSources, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sources.class);
    private static final Backoff ANSWER_POLL = Backoff.ofMillis(2, 25);

    private static final Duration VERIFY_PATIENCE = Duration.ofSeconds(30);

    private final SourceServices services;
    private final SourceRegistry registry;
    private final Map<String, Source> declared = new ConcurrentHashMap<>();
    private final Map<String, DatabaseFollower> followers = new ConcurrentHashMap<>();
    private final Map<String, Lease> observedLeases = new HashMap<>();

    public Sources(SourceLog log, Scheduler scheduler, Deployment deployment) {
        this.registry = new SourceRegistry(log.records());
        this.services = new SourceServices(
                log,
                registry,
                new Source.Owner(
                        deployment.name(), log.reader().id(), log.reader().mayGoBack()),
                scheduler,
                new SourceMeters(deployment.meters()),
                new Signal());
        registry.refresh();
    }

    public static MillraceException notFound(String source) {
        return Code.NOT_FOUND.failure("there is no source " + source + "; declare it, or see the list of sources");
    }

    /** Checks the sources that this member starts with, and enters them in the log's store. Nothing is entered unless all pass. */
    public synchronized void declare(List<Source> sources) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(declared.keySet());
        for (Source source : sources) {
            if (!names.add(source.name())) {
                throw Code.INVALID_CONFIGURATION.failure("source " + source.name() + " is declared twice; keep one");
            }
        }
        Map<String, String> databases = new HashMap<>();
        sources.forEach(source -> databases.put(source.name(), check(source)));

        for (Source source : sources) {
            String database = requireNonNull(databases.get(source.name()));
            var fresh = new SourceEntry(source.name(), source.keep(), source.hasRows(), database, false, false, 0, 0);
            registry.update(fresh, old -> old.declaredIn(database, source.hasRows()));
            declared.put(source.name(), source);
            services.meters().cover(source.name(), () -> statusIfUp(source.name()));
        }
    }

    /** Begins to follow the declared sources, or to stand by for them. */
    public synchronized void start() {
        declared.values().stream()
                .sorted(Comparator.comparing(Source::name))
                .collect(Collectors.groupingBy(source ->
                        requireNonNull(registry.cached().get(source.name())).database()))
                .forEach((database, together) -> {
                    if (!together.stream().map(Source::name).allMatch(followers::containsKey)) {
                        together.stream()
                                .map(source -> followers.get(source.name()))
                                .filter(Objects::nonNull)
                                .distinct()
                                .forEach(DatabaseFollower::close);
                        var follower = new DatabaseFollower(database, together, services);
                        together.forEach(source -> followers.put(source.name(), follower));
                    }
                });
    }

    /** Learns of other members' sources. */
    public void refresh() {
        if (services.isShared()) {
            registry.refresh();
        }
    }

    public List<SourceStatus> statuses() {
        return registry.refresh().values().stream()
                .filter(entry -> !entry.dropped())
                .map(this::statusOf)
                .toList();
    }

    public SourceControl control(String source) {
        return new SourceOperator(this, services, find(source).orElseThrow(() -> notFound(source)));
    }

    /** Returns what keeps the log near the size of the sources' tables. A dropped source's streams are still short. */
    public List<RetentionRule> retention() {
        Collection<SourceEntry> all = registry.cached().values();
        List<RetentionRule> rules = new ArrayList<>();
        all.stream()
                .filter(entry -> entry.keep() == Keep.LAST)
                .forEach(entry -> rules.add(RetentionRule.lastOnly(SourceEvents.prefixOf(entry.name()))));
        if (!all.isEmpty()) {
            rules.add(RetentionRule.lastOnly(
                    SystemStreams.named(SourceLog.PROGRESS).value()));
        }
        return rules;
    }

    /** Refuses a user's append to a source's stream. */
    public void checkWritable(StreamId stream) {
        if (!registry.cached().isEmpty()) {
            registry.active(SourceEvents.sourceOf(stream.value())).ifPresent(entry -> {
                throw Code.INVALID_INPUT.failure("the streams that begin with " + SourceEvents.prefixOf(entry.name())
                        + " belong to a source; write to its database instead, or to a stream of another name");
            });
        }
    }

    /** Returns what an erasure must ask of the sources. */
    public ErasureGuard erasureGuard() {
        return new SourceErasure(this, services);
    }

    /** Refuses a view whose source nobody has declared, or whose fields that source's rows lack. */
    public void checkView(ViewDefinition<?> view, RowFold rows, BooleanSupplier isKnown) {
        new SourceViewCheck(registry, declared).run(view, rows, isKnown);
    }

    @Override
    public Optional<String> nameOf(Filter view) {
        return Optional.ofNullable(SourceEvents.sourceOf(view.streamPrefix())).filter(registry.cached()::containsKey);
    }

    @Override
    public void catchUp(Filter view, Duration patience) {
        find(SourceEvents.sourceOf(view.streamPrefix())).ifPresent(entry -> {
            if (!hasCaughtUp(entry, patience)) {
                throw behind(entry.name());
            }
        });
    }

    @Override
    public Optional<Verification> verify(Filter view, boolean repairs) {
        return find(SourceEvents.sourceOf(view.streamPrefix()))
                .filter(SourceEntry::hasRows)
                .map(entry -> {
                    Source source = requireDeclared(entry.name(), "verify its views");
                    Verification first = compare(source);
                    if (!repairs || first.found() == 0 || entry.paused()) {
                        return new Verification(
                                first.checked(), 0, first.found(), first.differences(), repairs && first.found() == 0);
                    }
                    control(entry.name()).rescan();
                    return new Verification(
                            first.checked(),
                            0,
                            first.found(),
                            first.differences(),
                            compare(source).found() == 0);
                });
    }

    @Override
    public synchronized void close() {
        followers.values().stream().distinct().forEach(DatabaseFollower::close);
        services.meters().close();
    }

    void wake() {
        followers.values().forEach(DatabaseFollower::wake);
    }

    boolean declares(String name) {
        return declared.containsKey(name);
    }

    Source requireDeclared(String name, String purpose) {
        Source source = declared.get(name);
        if (source == null) {
            throw Code.WRONG_STATE.failure("this member does not declare source " + name
                    + ", so it cannot reach its database; " + purpose + " on a member that does");
        }
        return source;
    }

    SourceStatus statusOf(SourceEntry entry) {
        Optional<DatabaseFollower> local = Optional.ofNullable(followers.get(entry.name()));
        SourceReport report =
                local.flatMap(follower -> follower.report(entry.name())).orElseGet(() -> storedReport(entry, local));
        Bookmark bookmark = report.progress().bookmark();
        SourceStatus.State state;
        if (entry.paused()) {
            state = SourceStatus.State.PAUSED;
        } else if (report.error() != null) {
            state = SourceStatus.State.WAITING;
        } else if (entry.hasRows()
                && (bookmark.scan() != null || bookmark.rescans() != entry.rescans() || report.lagMillis() == null)) {
            state = SourceStatus.State.SCANNING;
        } else {
            state = SourceStatus.State.FOLLOWING;
        }
        Long lag = report.lagMillis();
        return new SourceStatus(
                entry.name(),
                state,
                report.progress().rows(),
                report.progress().problems(),
                lag == null ? null : Duration.ofMillis(lag),
                report.error());
    }

    /** A report that builds on an earlier event is at most a moment old, unless nobody runs the source. */
    private SourceReport storedReport(SourceEntry entry, Optional<DatabaseFollower> local) {
        SourceReport report = registry.report(entry.name());
        SourceProgress progress = SourceWriter.stored(services.log(), entry.name(), report)
                .map(SourceWriter.Standing::progress)
                .orElse(SourceProgress.START);
        if (local.filter(DatabaseFollower::isHolder).isEmpty() && isFollowedByAnyone(entry)) {
            return new SourceReport(report.version(), progress, report.lagMillis(), report.error(), report.answered());
        }
        String error = local.isEmpty()
                ? "no member runs it; start one that declares it"
                : local.get().failure().orElse(null);
        return new SourceReport(report.version(), progress, null, error, report.answered());
    }

    boolean isFollowedByAnyone(SourceEntry entry) {
        synchronized (observedLeases) {
            Lease lease = observedLeases.computeIfAbsent(
                    entry.database(),
                    database -> registry.leaseOf(database, services.scheduler().clock()));
            return services.isShared() && !lease.isReleased() && !lease.isSilent();
        }
    }

    private Optional<SourceStatus> statusIfUp(String source) {
        try {
            return registry.active(source).map(this::statusOf);
        } catch (MillraceException down) {
            return Optional.empty();
        }
    }

    /** Asks the store about a name that this member has not heard of, since another may have just declared it. */
    Optional<SourceEntry> find(@Nullable String source) {
        if (source != null && Names.isName(source) && registry.active(source).isEmpty()) {
            refresh();
        }
        return registry.active(source);
    }

    /** Returns the id of the source's database. One that is down is waited for, if the source has been followed before. */
    private String check(Source source) {
        SourceEntry known = registry.cached().get(source.name());
        if (known != null && known.keep() != source.keep()) {
            throw Code.DEFINITION_CONFLICT.failure("source " + source.name() + " has `keep: "
                    + known.keep().name().toLowerCase(Locale.ROOT)
                    + "`, on which its views depend; put that back, or give the source another name");
        }
        if (known == null || known.dropped()) {
            services.log().allLastEvents(source.name(), last -> {
                if (!SourceEvents.isOfSource(last)) {
                    throw Code.INVALID_CONFIGURATION.failure("source " + source.name()
                            + " needs the streams that begin with " + SourceEvents.prefixOf(source.name())
                            + ", and the log has some already; give the source another name");
                }
            });
        }
        try {
            return source.check(services.owner());
        } catch (MillraceException e) {
            if (known == null || e.code() != Code.UNAVAILABLE) {
                throw e;
            }
            LOG.debug("Source {} starts without its database", source.name(), e);
            return known.database();
        }
    }

    /** Waits until the log has all that the source's database had when this was called. */
    boolean hasCaughtUp(SourceEntry entry, Duration patience) {
        DatabaseFollower local = followers.get(entry.name());
        var wait = new Wait(services.answers(), patience, ANSWER_POLL);
        long localAsk = local == null ? 0 : local.ask(entry.name());
        long remoteAsk = 0;
        for (; local == null || !local.hasAnswered(entry.name(), localAsk); wait.pause()) {
            if (services.isShared() && (local == null || !local.isHolder())) {
                remoteAsk = remoteAsk > 0
                        ? remoteAsk
                        : registry.update(entry, SourceEntry::plusAsk).asks();
                if (registry.report(entry.name()).answered() >= remoteAsk) {
                    return true;
                }
            }
            if (wait.isOver()) {
                return false;
            }
        }
        return true;
    }

    /** A paused source is compared as it stands. A scan is waited for, however long it takes. */
    private Verification compare(Source source) {
        return new SourceComparison(source, services.log(), () -> {
                    SourceControl control = control(source.name());
                    while (control.status().state() != SourceStatus.State.PAUSED
                            && !hasCaughtUp(
                                    registry.active(source.name()).orElseThrow(() -> notFound(source.name())),
                                    VERIFY_PATIENCE)) {
                        if (control.status().state() == SourceStatus.State.WAITING) {
                            throw behind(source.name());
                        }
                    }
                })
                .run();
    }

    MillraceException behind(String source) {
        SourceStatus status = statusOf(registry.active(source).orElseThrow(() -> notFound(source)));
        String cure = switch (status.state()) {
            case PAUSED -> "it is paused, so resume it";
            case SCANNING -> "it is scanning, so wait longer";
            case WAITING -> String.valueOf(status.error());
            case FOLLOWING -> "wait longer, or see the source's status for its lag";
        };
        return Code.NOT_CAUGHT_UP.failure("source " + source + " did not catch up with its database in time; " + cure);
    }
}
