package dev.millrace.internal.view.write;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.internal.concurrent.Signal;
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
import dev.millrace.view.Part;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs, on this member, the followers that the catalog calls for, and no others. */
public final class FollowerSupervisor implements Task, AutoCloseable {
    /** A grid that is loaded is looked at this often, since it may lose partitions. */
    private static final Duration WHILE_LOADED = Duration.ofSeconds(1);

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

    private final Map<Job, RunningFollower> followers = new ConcurrentHashMap<>();

    /** Keep the grids loaded, by their names, that no member can fold, so that they can still be read. */
    private final Map<String, Loading> loaders = new ConcurrentHashMap<>();

    private List<ViewEntry> plannedFor = List.of();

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
            LogReader log,
            Signal progress,
            CopyChecks checks,
            ViewCatalog catalog,
            LocalDefinitions definitions,
            Group everyone,
            Scheduler scheduler) {
        this.storage = storage;
        this.log = log;
        this.progress = progress;
        this.checks = checks;
        this.catalog = catalog;
        this.definitions = definitions;
        this.everyone = everyone;
        this.scheduler = scheduler;
    }

    @Override
    public Duration step() {
        List<ViewEntry> entries = catalog.read();
        Map<Job, Supplier<RunningFollower>> wanted = new LinkedHashMap<>();
        entries.forEach(entry -> plan(entry, wanted));
        followers.forEach((job, following) -> {
            if (!wanted.containsKey(job)) {
                following.stop();
                followers.remove(job);
            } else if (!entries.equals(plannedFor)) {
                following.review();
            }
        });
        wanted.forEach((job, start) -> {
            if (!followers.containsKey(job)) {
                followers.put(job, start.get());
            }
        });
        superviseLoaders(entries);
        plannedFor = entries;
        return POLL;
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
            GridLoader loader = loaderOf(entry.requireLive());
            return new Loading(entry.name(), scheduler.start("Loading " + grid, () -> {
                PartitionSet owned = everyone.assignment().partitions();
                return owned.isEmpty() || loader.marksOnceLoaded(owned).isPresent() ? WHILE_LOADED : Duration.ZERO;
            }));
        }));
    }

    private GridLoader loaderOf(Generation generation) {
        return new GridLoader(storage.of(generation), log, progress, checks);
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
            if (isLive || !generation.grid().equals(live.grid())) {
                boolean mirrors = !isLive && generation.documents().equals(live.documents());
                var job = new Job(
                        view,
                        mirrors ? Role.MIRROR : Role.FOLD,
                        generation.grid(),
                        generation.documents(),
                        generation.floor(),
                        held.group());
                wanted.put(job, () -> startFolding(job, generation, held.projection()));
            }
            if (generation.indexIdentity() != null) {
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
        RunningFollower following = start(
                job,
                new FoldWork(
                        storage.of(generation),
                        progress,
                        loaderOf(generation),
                        projection,
                        mirrors,
                        () -> wakeDependents(job.view)),
                () -> catalog.read(job.view).paceOf(each -> each.grid().equals(job.storage), Part.GRID));
        return mirrors ? following : following.wokenBy(log);
    }

    private RunningFollower start(Job job, FollowerWork work, Supplier<Pace> paces) {
        var follower = new Follower(log, work, () -> job.group.assignment().partitions(), paces, scheduler);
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
