package dev.millrace.acceptance.collection;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.CollectionStore;
import dev.millrace.document.DocumentStore;
import dev.millrace.document.NewEntry;
import dev.millrace.internal.collection.CollectionEngine;
import dev.millrace.internal.collection.CollectionServices;
import dev.millrace.internal.grid.GridSpace;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.scan.TableScans;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.internal.task.Task;
import dev.millrace.internal.task.TaskFailure;
import dev.millrace.json.Json;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Schema;
import dev.millrace.task.Registration;
import dev.millrace.testsupport.MemoryDocuments;
import dev.millrace.testsupport.MemoryGrid;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Collection engines on a store and a grid in memory, with no threads: a test steps their tasks and comes between their calls. */
final class Rig {
    final MemoryDocuments documents = new MemoryDocuments();
    final CollectionStore store = documents.collection(Item.ITEMS.name());
    final MemoryGrid grid = new MemoryGrid();
    final MeterRegistry meters = new SimpleMeterRegistry();
    final List<Step> tasks = new CopyOnWriteArrayList<>();
    Instant now = Instant.parse("2030-01-01T12:00:00Z");

    /** Runs before each call that an engine makes, and is given its name, such as {@code GridMap.put}. */
    Consumer<String> beforeCall = call -> {};

    /** Whether each member believes itself to be the only one. */
    boolean isSplit;

    private final Map<String, List<Member>> groups = new HashMap<>();
    private final List<GridSpace> keepers = new ArrayList<>();
    private int started;

    CollectionEngine start(CollectionDefinition<?> definition) {
        var space = new GridSpace(watched(Grid.class, grid), () -> now);
        keepers.add(space);
        var parts = new CollectionServices(
                watched(DocumentStore.class, documents),
                space,
                new TableScans(Runnable::run),
                new View(new Member("m" + started++, "")),
                new Scheduler() {
                    @Override
                    public Running start(String name, Task task) {
                        return new Step(task);
                    }

                    @Override
                    public InstantSource clock() {
                        return () -> now;
                    }
                },
                () -> now,
                meters,
                Mapping.DEFAULT);
        var engine = new CollectionEngine(parts);
        engine.add(definition);
        return engine;
    }

    DocumentCollection<Item> join(CollectionDefinition<Item> definition) {
        return start(definition).collection(definition.name(), Item.class);
    }

    /** Steps every task for as long as a load of a few pages takes, and then some. */
    void settle() {
        for (int round = 0; round < 40; round++) {
            tasks.forEach(Step::step);
            keepers.forEach(GridSpace::step);
        }
    }

    void beforeNext(String call, Runnable action) {
        beforeCall = made -> {
            if (made.equals(call)) {
                beforeCall = later -> {};
                action.run();
            }
        };
    }

    /** Writes as another site does. */
    void writeElsewhere(String key, Item item) {
        store.put(List.of(new NewEntry(key, Json.of(item), now, null, UUID.randomUUID())));
    }

    GridMap map() {
        return grid.map(grid.maps().stream().sorted().findFirst().orElseThrow(), new Schema(Item.ITEMS.fields()));
    }

    /** Returns the keys of the grid's entries, tombstones too. */
    List<String> keysHeld() {
        GridMap map = map();
        return PartitionSet.ALL.stream()
                .mapToObj(map::entries)
                .flatMap(List::stream)
                .map(GridEntry::key)
                .toList();
    }

    private <T> T watched(Class<T> type, Object target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    beforeCall.accept(type.getSimpleName() + "." + method.getName());
                    try {
                        Object result = method.invoke(target, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == GridMap.class
                                        || returned == CollectionStore.class
                                        || returned == ChangeFeed.class
                                ? watched(returned, result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    /** A task, whose steps never overlap. */
    final class Step implements Scheduler.Running {
        private final Task task;
        private boolean isUnderWay;

        Step(Task task) {
            this.task = task;
            tasks.add(this);
        }

        void step() {
            if (!isUnderWay) {
                isUnderWay = true;
                try {
                    task.step();
                } finally {
                    isUnderWay = false;
                }
            }
        }

        @Override
        public void wake() {}

        @Override
        public Optional<TaskFailure> failure() {
            return Optional.empty();
        }

        @Override
        public void stop() {
            tasks.remove(this);
        }

        @Override
        public void close() {
            stop();
        }
    }

    /** One member's view of the groups, in which the last to join owns every partition. */
    private final class View implements Groups {
        private final Member self;

        View(Member self) {
            this.self = self;
        }

        @Override
        public Assignment assignment(String group) {
            List<Member> members = isSplit ? List.of(self) : groups.getOrDefault(group, List.of());
            return new Assignment(
                    self,
                    members.stream()
                            .collect(Collectors.toMap(
                                    member -> member,
                                    member -> member.equals(members.get(0)) ? PartitionSet.ALL : PartitionSet.NONE)));
        }

        @Override
        public Group join(String group) {
            groups.computeIfAbsent(group, first -> new ArrayList<>()).add(0, self);
            return new Group() {
                @Override
                public Assignment assignment() {
                    return View.this.assignment(group);
                }

                @Override
                public Registration onChange(Consumer<Assignment> listener) {
                    return () -> {};
                }

                @Override
                public void close() {
                    groups.get(group).remove(self);
                }
            };
        }
    }
}
