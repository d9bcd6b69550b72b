package dev.millrace.acceptance.simulation;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Member;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.document.DocumentStore;
import dev.millrace.erasure.Erasures;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.consumer.BoundConsumer;
import dev.millrace.internal.consumer.Consumers;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.removal.ErasureRequests;
import dev.millrace.internal.removal.LogErasures;
import dev.millrace.internal.removal.Remover;
import dev.millrace.internal.removal.Site;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.source.ViewSources;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.view.ViewEngine;
import dev.millrace.internal.view.live.LiveSettings;
import dev.millrace.internal.view.storage.ViewStores;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.task.Registration;
import dev.millrace.testsupport.MemoryGrid;
import dev.millrace.testsupport.MemoryIndex;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One member of a {@link World}: the real engine, with the world between it and every store. */
final class SimulatedMember implements Scheduler {
    /** The calls that reach no server. */
    private static final Set<String> LOCAL = Set.of(
            "id",
            "rewinds",
            "mayGoBack",
            "noticeMark",
            "records",
            "onAppend",
            "isShared",
            "catalog",
            "map",
            "index",
            "table",
            "canWriteWithHistory");

    private final World world;
    final SimulatedGroups groups;
    private final Deployment deployment;
    private final List<SimulatedTask> tasks = new ArrayList<>();
    private final Set<Class<?>> broken = new HashSet<>();
    private final EventLog log;
    private final LogTail tail;
    private final DocumentStore documents;
    private final Consumers consumers;
    private MemoryGrid grid;
    private MemoryIndex indexes;
    private ViewEngine views;
    private boolean frozen;
    private boolean dead;

    SimulatedMember(World world, String id) {
        this.world = world;
        this.groups = new SimulatedGroups(new Member(id, id));
        this.deployment =
                new Deployment("simulation", world.site, Path.of("unused"), world, new CompositeMeterRegistry());
        this.grid = world.grid;
        this.indexes = world.search;
        this.log = new EventLog(intercept(LogStore.class, () -> world.logStore), world, deployment.meters());
        this.tail = LogTail.start(log.reader(), this, kept -> {});
        this.documents = intercept(DocumentStore.class, () -> world.documents);
        this.consumers = new Consumers(() -> tail, documents, this, deployment);
    }

    static MillraceException unavailable() {
        return new MillraceException(Code.UNAVAILABLE, "an injected fault");
    }

    void start(List<View<?>> declared) {
        var search = new Lazy<>(() -> intercept(SearchStore.class, () -> indexes));
        var space = new GridSpace(intercept(Grid.class, () -> grid), world);
        start("The grid's space", space);
        views = new ViewEngine(
                new ViewStores(
                        tail,
                        documents,
                        space,
                        search,
                        indexes.equals(world.search)
                                ? ViewStores.SearchSetting.SHARED
                                : ViewStores.SearchSetting.PRIVATE),
                groups,
                EventMapping.plain(),
                null,
                new TableScans(errands()),
                () -> world.retention,
                ViewSources.NONE,
                new LiveSettings(Duration.ofSeconds(30), List::of),
                this,
                deployment);
        views.declare(declared);
    }

    /** Has it take part in purges and retention, and returns its calls for erasures. */
    Erasures startRemoving() {
        var site = new Site(
                log, documents, Optional::empty, () -> List.of(views.dataHolder(), consumers.dataHolder()), deployment);
        Running answering = start("The site", site);
        Duration purgeEvery = Duration.ofHours(1);
        Running removing = start(
                "Removing", new Remover(log, () -> world.retention, purgeEvery, answering::wake, world, deployment));
        return new LogErasures(
                log, new ErasureRequests(log, stream -> {}), purgeEvery, () -> Optional.of(site), removing::wake);
    }

    ViewEngine views() {
        return views;
    }

    ViewControl control() {
        return views.control(Ledger.VIEW);
    }

    /** Returns a reader that does not wait, since nothing happens in the world meanwhile. */
    ViewReader<Ledger.Account> reader(Position after) {
        return reader(Ledger.view(1), after);
    }

    <T> ViewReader<T> reader(View<T> view, Position after) {
        return views.reader(view).after(After.of(after).waitingUpTo(Duration.ZERO));
    }

    Rows sql(String statement, Position after) {
        return views.sql(Statement.parse(statement, List.of()), After.of(after).waitingUpTo(Duration.ZERO));
    }

    EventConsumer consume(ConsumerDefinition definition) {
        return consumers.start(BoundConsumer.of(definition, EventMapping.plain()), groups, closed -> {});
    }

    Consumers consumers() {
        return consumers;
    }

    /** Learns who else there is on its side of any split. A member that is frozen counts as gone. */
    void look() {
        groups.believeIn(world.members.stream()
                .filter(other -> other.grid.equals(grid) && !other.frozen)
                .map(other -> other.groups)
                .toList());
    }

    /** Puts it on the other side of a split, or with the world's own grid back. */
    void useGrid(MemoryGrid side) {
        grid = side;
    }

    /** Makes it, before its start, a process that shares only the log and the documents. */
    void keepApart(MemoryIndex embedded) {
        grid = new MemoryGrid();
        indexes = embedded;
    }

    /** Stands still, wherever it is, while something else happens. */
    void frozenDuring(Runnable meanwhile) {
        frozen = true;
        meanwhile.run();
        frozen = false;
    }

    /** Takes back what {@link #breakConnections} has not brought about yet. */
    void reconnect() {
        broken.clear();
    }

    /** Fails the next call under each of these contracts, if it is frozen in the middle of some work. */
    void breakConnections(Set<Class<?>> contracts) {
        if (frozen) {
            broken.addAll(contracts);
        }
    }

    boolean isAwake() {
        return !frozen && views != null;
    }

    void kill() {
        dead = true;
        world.members.remove(this);
    }

    Stream<SimulatedTask> dueTasks() {
        return frozen ? Stream.of() : tasks.stream().filter(SimulatedTask::isDue);
    }

    @Override
    public Duration patience(Duration wanted) {
        return Duration.ZERO;
    }

    @Override
    public InstantSource clock() {
        return world;
    }

    @Override
    public Running start(String name, Task task) {
        var running = new SimulatedTask(task, world);
        tasks.add(running);
        return running;
    }

    private <T> T intercept(Class<T> contract, Supplier<? extends T> target) {
        return contract.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {contract}, (proxy, method, arguments) -> {
                    Supplier<Object> call = () -> {
                        try {
                            return method.invoke(target.get(), arguments);
                        } catch (InvocationTargetException e) {
                            if (e.getCause() instanceof Error error) {
                                throw error;
                            }
                            throw (RuntimeException) e.getCause();
                        } catch (IllegalAccessException e) {
                            throw new IllegalStateException(e);
                        }
                    };
                    if (LOCAL.contains(method.getName())) {
                        return handle(method.getReturnType(), call);
                    }
                    String name = (contract == LogStore.class ? method.getDeclaringClass() : contract).getSimpleName()
                            + "." + method.getName();
                    reach(contract, "before " + name);
                    Object result = call.get();
                    reach(contract, "after " + name);
                    return result;
                }));
    }

    /** A handle is looked up anew for each call, so that it follows the member from one grid to another. */
    private <T> Object handle(Class<T> type, Supplier<Object> lookUp) {
        return type.isInterface() && type != Registration.class
                ? intercept(type, () -> type.cast(lookUp.get()))
                : lookUp.get();
    }

    private void reach(Class<?> contract, String call) {
        if (!dead) {
            world.atCall.accept(this, call);
        }
        if (dead || broken.remove(contract)) {
            throw unavailable();
        }
    }
}
