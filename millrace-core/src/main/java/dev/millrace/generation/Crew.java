package dev.millrace.generation;

import dev.millrace.cluster.Group;
import dev.millrace.follower.Follower;
import dev.millrace.follower.Following;
import dev.millrace.follower.Pace;
import dev.millrace.follower.Work;
import dev.millrace.task.Scheduler;
import dev.millrace.task.Task;
import dev.millrace.view.Part;
import dev.millrace.view.Projection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Runs, on this member, the followers that the catalog calls for, and no others. */
final class Crew implements Task, AutoCloseable {
    /** Changes made through other members are noticed this soon. */
    private static final Duration POLL = Duration.ofMillis(500);

    private final Copies copies;
    private final CopyChecks checks;
    private final ViewCatalog catalog;
    private final Definitions definitions;
    private final Group everyone;
    private final Scheduler scheduler;

    private final Map<Job, Following> followers = new ConcurrentHashMap<>();
    private List<ViewEntry> staffedFor = List.of();

    private enum Role {
        FOLD,
        /** Keeps a grid of documents that the live generation folds. */
        MIRROR,
        INDEX,
        /** Keeps a grid loaded although no member can fold its documents, so that it can still be read. */
        LOAD
    }

    /** One follower's work, which goes on unbroken when another generation inherits it. */
    private record Job(String view, Role role, String storage, Group group) {}

    Crew(
            Copies copies,
            CopyChecks checks,
            ViewCatalog catalog,
            Definitions definitions,
            Group everyone,
            Scheduler scheduler) {
        this.copies = copies;
        this.checks = checks;
        this.catalog = catalog;
        this.definitions = definitions;
        this.everyone = everyone;
        this.scheduler = scheduler;
    }

    @Override
    public Duration step() {
        List<ViewEntry> entries = catalog.read();
        Map<Job, Supplier<Following>> wanted = new LinkedHashMap<>();
        entries.forEach(entry -> plan(entry, wanted));
        followers.forEach((job, following) -> {
            if (!wanted.containsKey(job)) {
                following.stop();
                followers.remove(job);
            } else if (!entries.equals(staffedFor)) {
                following.review();
            }
        });
        wanted.forEach((job, start) -> {
            if (!followers.containsKey(job)) {
                followers.put(job, start.get());
            }
        });
        staffedFor = entries;
        return POLL;
    }

    /** Returns what one of a view's followers is waiting for, if any is. */
    Optional<String> failure(String view) {
        return followers.entrySet().stream()
                .filter(each -> each.getKey().view.equals(view))
                .flatMap(each -> each.getValue().failure().stream())
                .findFirst();
    }

    @Override
    public void close() {
        followers.values().forEach(Following::stop);
        followers.values().forEach(Following::close);
    }

    private void plan(ViewEntry entry, Map<Job, Supplier<Following>> wanted) {
        // Holding the previous definition is what tells the other members that a rollback can be done.
        entry.kept().forEach(generation -> definitions.find(generation.outline()));
        String view = entry.name();
        for (Generation generation : entry.active()) {
            Generation live = entry.requireLive();
            boolean isLive = generation.equals(live);
            Definitions.Held held = definitions.find(generation.outline()).orElse(null);
            if (held == null) {
                if (isLive && !definitions.isHeldSomewhere(generation.outline())) {
                    var job = new Job(view, Role.LOAD, generation.grid(), everyone);
                    wanted.put(
                            job,
                            () -> start(
                                    job, new LoadWork(new GridLoader(copies, checks, generation)), () -> Pace.PAUSED));
                }
                continue;
            }
            if (isLive || !generation.grid().equals(live.grid())) {
                boolean mirrors = !isLive && generation.documents().equals(live.documents());
                var job = new Job(view, mirrors ? Role.MIRROR : Role.FOLD, generation.grid(), held.group());
                wanted.put(job, () -> startFolding(job, generation, held.projection()));
            }
            if (generation.indexIdentity() != null) {
                var job = new Job(view, Role.INDEX, generation.indexFollower(), held.group());
                wanted.put(
                        job,
                        () -> start(
                                job,
                                new IndexWork(copies, checks, generation, held.projection()),
                                () -> catalog.read(view)
                                        .paceOf(each -> each.number() == generation.number(), Part.SEARCH)));
            }
        }
    }

    private Following startFolding(Job job, Generation generation, Projection projection) {
        boolean mirrors = job.role == Role.MIRROR;
        Following following = start(
                job,
                new FoldWork(copies, checks, generation, projection, mirrors, () -> wakeTrailers(job.view)),
                () -> catalog.read(job.view).paceOf(each -> each.grid().equals(job.storage), Part.GRID));
        return mirrors ? following : following.wokenBy(copies.log());
    }

    private Following start(Job job, Work work, Supplier<Pace> orders) {
        var follower =
                new Follower(copies.log(), work, () -> job.group.assignment().partitions(), orders, scheduler);
        return new Following(follower, scheduler.start("Following " + job.storage, follower), job.group);
    }

    private void wakeTrailers(String view) {
        followers.forEach((job, following) -> {
            if (job.view.equals(view) && job.role != Role.FOLD) {
                following.wake();
            }
        });
    }
}
