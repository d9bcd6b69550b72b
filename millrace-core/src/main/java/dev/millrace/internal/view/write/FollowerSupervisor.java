package dev.millrace.internal.view.write;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.follower.BatchTurns;
import dev.millrace.internal.follower.Follower;
import dev.millrace.internal.follower.FollowerWork;
import dev.millrace.internal.follower.Pace;
import dev.millrace.internal.follower.RunningFollower;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.storage.CopyChecks;
import dev.millrace.internal.view.storage.ViewStorage;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Part;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs, on this member, the followers that the catalog calls for, and no others. */
public final class FollowerSupervisor implements Task, AutoCloseable {
    /** One view is reviewed this often, each in turn, so that idle views cost the stores no more than one does. */
    private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(1);

    private static final Duration UNTIL_WOKEN = Duration.ofHours(1);

    /** Changes made through other members are noticed this soon. */
    private static final Duration POLL = Duration.ofMillis(500);

    private final ViewStorage storage;
    private final LogReader log;
    private final Signal progress;
    private final CopyChecks checks;
    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final Group everyone;
    private final Scheduler scheduler;
    private final BatchTurns turns;

    private final Map<Job, RunningFollower> followers = new ConcurrentHashMap<>();

    /** Keep the grids loaded, by their names, that no member can fold, so that they can still be read. */
    private final Map<String, Loading> loaders = new ConcurrentHashMap<>();

    /** The followers that have been stopped, and may still be in a batch, with their tables. */
    private final Map<RunningFollower, String> ending = new ConcurrentHashMap<>();

    private final InstantSource clock;
    private Map<String, ViewEntry> plannedFor = Map.of();
    private long plannedAtRewinds;
    private Instant reviewedAt;
    private String reviewed = "";

    private record Loading(String view, Scheduler.Running task) {}

    private enum Role {
        FOLD,
        /** Keeps a grid of documents that the live generation folds. */
        MIRROR,
        INDEX
    }

    /**
     * One follower's work, which goes on unbroken when another generation inherits it. It names its documents too, since a
     * restored catalog may give a storage's name to another generation.
     */
    private record Job(String view, Role role, String storage, String documents, Position floor, Group group) {}

    public FollowerSupervisor(
            ViewStorage storage,
            Signal progress,
            CopyChecks checks,
            ViewCatalog catalog,
            LocalDefinitions definitions,
            Group everyone,
            Scheduler scheduler) {
        this.storage = storage;
        this.log = storage.stores().log();
        this.progress = progress;
        this.checks = checks;
        this.catalog = catalog;
        this.definitions = definitions;
        this.everyone = everyone;
        this.scheduler = scheduler;
        this.turns = new BatchTurns(scheduler);
        this.clock = scheduler.clock();
        this.reviewedAt = clock.instant();
    }

    @Override
    public Duration step() {
        Map<String, ViewEntry> before = plannedFor;
        long rewinds = log.rewinds();
        // A store that has failed may come back in an earlier state, so everything is reviewed then.
        plannedFor = Map.of();
        ending.keySet().removeIf(RunningFollower::isAtRest);
        List<ViewEntry> entries = catalog.read();
        Map<Job, Supplier<RunningFollower>> wanted = new LinkedHashMap<>();
        entries.forEach(entry -> plan(entry, wanted));
        followers.forEach((job, following) -> {
            if (!wanted.containsKey(job)) {
                ending.put(following, job.documents);
                following.stop();
                followers.remove(job);
            }
        });
        entries.stream()
                .filter(entry -> rewinds != plannedAtRewinds || !entry.equals(before.get(entry.name())))
                .forEach(entry -> review(entry.name()));
        reviewInTurn(entries);
        wanted.forEach((job, start) -> {
            if (!followers.containsKey(job)) {
                followers.put(job, start.get());
            }
        });
        superviseLoaders(entries);
        plannedFor = entries.stream().collect(Collectors.toMap(ViewEntry::name, entry -> entry));
        plannedAtRewinds = rewinds;
        return POLL;
    }

    /** Has a view's followers check their copies, load what the grid lacks, and save their places. */
    public void review(String view) {
        review(view, RunningFollower::review);
    }

    private void review(String view, Consumer<RunningFollower> review) {
        followers.forEach((job, following) -> {
            if (job.view.equals(view)) {
                review.accept(following);
            }
        });
        loaders.values().stream().filter(each -> each.view.equals(view)).forEach(each -> each.task.wake());
    }

    /** Returns whether this member may still write to a table, or to a copy of one, that is not among some. */
    public boolean worksBeyond(Set<String> tables) {
        return followers.keySet().stream().anyMatch(job -> !tables.contains(job.documents))
                || ending.entrySet().stream()
                        .anyMatch(each -> !each.getKey().isAtRest() && !tables.contains(each.getValue()));
    }

    /** Returns what one of a view's followers is waiting for, if any is. */
    public Optional<TaskFailure> failure(String view) {
        Stream<Optional<TaskFailure>> following = followers.entrySet().stream()
                .filter(each -> each.getKey().view.equals(view))
                .map(each -> each.getValue().failure());
        Stream<Optional<TaskFailure>> loading =
                loaders.values().stream().filter(each -> each.view.equals(view)).map(each -> each.task.failure());
        return Stream.concat(following, loading).flatMap(Optional::stream).findFirst();
    }

    @Override
    public void close() {
        followers.values().forEach(RunningFollower::stop);
        loaders.values().forEach(each -> each.task.close());
        followers.values().forEach(RunningFollower::close);
    }

    private void superviseLoaders(List<ViewEntry> entries) {
        Map<String, ViewEntry> stalled = new LinkedHashMap<>();
        for (ViewEntry entry : entries) {
            Generation live = entry.live();
            if (live != null && !definitions.isHeldSomewhere(live.outline())) {
                stalled.put(live.grid(), entry);
            }
        }
        loaders.forEach((grid, loading) -> {
            if (!stalled.containsKey(grid)) {
                loading.task.stop();
                loaders.remove(grid);
            }
        });
        stalled.forEach((grid, entry) -> loaders.computeIfAbsent(grid, absent -> {
            PartitionLoader loader = loaderOf(entry.requireLive());
            return new Loading(entry.name(), scheduler.start("Loading " + grid, () -> {
                PartitionSet owned = everyone.assignment().partitions();
                return owned.isEmpty()
                        ? UNTIL_WOKEN
                        : loader.advance(owned)
                                .map(loaded -> loaded.hasMore() ? Duration.ZERO : UNTIL_WOKEN)
                                .orElse(REVIEW_INTERVAL);
            }));
        }));
    }

    private void reviewInTurn(List<ViewEntry> entries) {
        Instant now = clock.instant();
        List<String> views = entries.stream()
                .filter(entry -> entry.live() != null)
                .map(ViewEntry::name)
                .toList();
        if (!views.isEmpty() && Duration.between(reviewedAt, now).abs().compareTo(REVIEW_INTERVAL) >= 0) {
            reviewedAt = now;
            reviewed = views.stream()
                    .filter(view -> view.compareTo(reviewed) > 0)
                    .findFirst()
                    .orElse(views.get(0));
            review(reviewed, RunningFollower::reviewAfterBatch);
        }
    }

    private PartitionLoader loaderOf(Generation generation) {
        String view = ViewCatalog.keyOf(generation.outline().name());

        // A reindex with other fields shares the documents, and needs counts of its own.
        Supplier<Map<String, Schema>> schemas =
                () -> Stream.concat(Stream.of(generation), catalog.cached(view).active().stream())
                        .filter(each -> each.documents().equals(generation.documents()))
                        .collect(Collectors.toMap(
                                each -> storage.of(each).countsName(),
                                each -> each.outline().schema(),
                                (one, same) -> one));
        return new PartitionLoader(storage.of(generation), log, progress, checks, schemas);
    }

    private void plan(ViewEntry entry, Map<Job, Supplier<RunningFollower>> wanted) {
        // Holding the previous definition is what tells the other members that a rollback can be done.
        entry.kept().forEach(generation -> definitions.find(generation.outline()));
        String view = entry.name();
        for (Generation generation : entry.active()) {
            Generation live = entry.requireLive();
            boolean isLive = generation.equals(live);
            LocalDefinitions.LocalDefinition held =
                    definitions.find(generation.outline()).orElse(null);
            if (held == null) {
                continue;
            }
            boolean mirrors = !isLive && generation.documents().equals(live.documents());
            if (isLive
                    || !(generation.grid().equals(live.grid())
                            || (mirrors && !storage.of(generation).wantsGrid()))) {
                var job = new Job(
                        view,
                        mirrors ? Role.MIRROR : Role.FOLD,
                        generation.grid(),
                        generation.documents(),
                        generation.floor(),
                        held.group());
                wanted.put(job, () -> startFolding(job, generation, held.projection()));
            }
            if (storage.of(generation).isIndexCreated()) {
                var job = new Job(
                        view,
                        Role.INDEX,
                        generation.indexFollower(),
                        generation.documents(),
                        generation.floor(),
                        held.group());
                wanted.put(
                        job,
                        () -> start(
                                job,
                                new IndexWork(storage.of(generation), log, progress, checks, held.projection()),
                                () -> catalog.read(view)
                                        .paceOf(each -> each.number() == generation.number(), Part.SEARCH)));
            }
        }
    }

    private RunningFollower startFolding(Job job, Generation generation, Projection projection) {
        boolean mirrors = job.role == Role.MIRROR;
        return start(
                job,
                new FoldWork(
                        storage.of(generation),
                        progress,
                        loaderOf(generation),
                        checks,
                        turns,
                        projection,
                        mirrors,
                        () -> wakeDependents(job.view)),
                () -> catalog.read(job.view).paceOf(each -> each.grid().equals(job.storage), Part.GRID));
    }

    private RunningFollower start(Job job, FollowerWork work, Supplier<Pace> paces) {
        var follower = new Follower(
                storage.stores().tail(), work, () -> job.group.assignment().partitions(), paces, scheduler);
        return new RunningFollower(follower, scheduler.start("Following " + job.storage, follower), job.group);
    }

    private void wakeDependents(String view) {
        followers.forEach((job, following) -> {
            if (job.view.equals(view) && job.role != Role.FOLD) {
                following.wake();
            }
        });
    }
}
