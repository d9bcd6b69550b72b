package dev.millrace.internal.consumer;

import dev.millrace.backend.Deployment;
import dev.millrace.cluster.Groups;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.follower.LogTail;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.removal.DataHolder;
import dev.millrace.internal.task.Scheduler;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A site's consumers, as one instance starts and operates them. It is safe for any number of threads. */
public final class Consumers {

    private final Supplier<LogTail> tail;
    private final DocumentStore store;
    private final Scheduler scheduler;
    private final Deployment deployment;
    private final Map<String, ConsumerOperator> operators = new ConcurrentHashMap<>();

    /** Asks for the log's tail only once there is a consumer. */
    public Consumers(Supplier<LogTail> tail, DocumentStore store, Scheduler scheduler, Deployment deployment) {

        this.tail = tail;
        this.store = store;
        this.scheduler = scheduler;
        this.deployment = deployment;
    }

    public static MillraceException notFound(String name) {
        return Code.NOT_FOUND.failure("there is no consumer " + (Names.isName(name) ? name : "of that name")
                + "; it has been dropped, or has never been started with this document store and site");
    }

    /** Starts this member's share of a consumer, and tells {@code onClose} when that has been closed. */
    public EventConsumer start(BoundConsumer consumer, Groups groups, Consumer<EventConsumer> onClose) {
        return new RunningConsumer(
                consumer, operator(consumer.name()), tail.get(), groups, scheduler, deployment.meters(), onClose);
    }

    public ConsumerControl control(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        boolean isKnown = operators.containsKey(key)
                || ConsumerStorage.namesIn(store.catalog()).contains(key);
        if (!isKnown || !operator(key).exists()) {
            throw notFound(name);
        }
        return operator(key);
    }

    public List<ConsumerStatus> statuses() {
        return ConsumerStorage.namesIn(store.catalog()).stream()
                .flatMap(name -> operator(name).statusIfAny().stream())
                .toList();
    }

    public List<SavedConsumer> save() {
        return ConsumerStorage.namesIn(store.catalog()).stream()
                .flatMap(name -> new ConsumerBackup(operator(name).storage()).save().stream())
                .toList();
    }

    public void restore(SavedConsumer saved) {
        new ConsumerBackup(operator(saved.name()).storage()).restore(saved);
    }

    public DataHolder dataHolder() {
        return new ConsumerPurge(() -> ConsumerStorage.namesIn(store.catalog()).stream()
                .map(name -> operator(name).storage())
                .toList());
    }

    private ConsumerOperator operator(String name) {
        LogTail open = tail.get();
        return operators.computeIfAbsent(
                name.toLowerCase(Locale.ROOT),
                key -> new ConsumerOperator(
                        key, new ConsumerStorage(key, store, open.log()), open, deployment.clock()));
    }
}
