package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.cluster.Group;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;

/**
 * Runs the beans of consumers and group listeners. They start after everything else in the context and stop before
 * everything else, so a handler never meets a bean that is not running.
 */
public final class MillraceListeners implements SmartLifecycle {
    private final Millrace millrace;
    private final ObjectProvider<ConsumerDefinition> definitions;
    private final ObjectProvider<GroupListener> groupListeners;
    private final Map<String, EventConsumer> consumers = new ConcurrentHashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private volatile boolean running;

    MillraceListeners(
            Millrace millrace,
            ObjectProvider<ConsumerDefinition> definitions,
            ObjectProvider<GroupListener> groupListeners) {
        this.millrace = millrace;
        this.definitions = definitions;
        this.groupListeners = groupListeners;
    }

    /**
     * Returns a running consumer, for its status and controls.
     *
     * @throws MillraceException {@code not_found} if no bean defines it, or the context is not running
     */
    public EventConsumer consumer(String name) {
        EventConsumer consumer = consumers.get(name);
        if (consumer == null) {
            throw Code.NOT_FOUND.failure(
                    "no consumer " + name + " is running; declare it as a bean, and ask after the start");
        }
        return consumer;
    }

    @Override
    public synchronized void start() {
        try {
            definitions.orderedStream().forEach(this::consume);
            groupListeners.orderedStream().forEach(this::join);
            running = true;
        } finally {
            if (!running) {
                stop();
            }
        }
    }

    /** Finishes the events in hand, and leaves this member's shares to the others. */
    @Override
    public synchronized void stop() {
        running = false;
        groups.forEach(Group::close);
        groups.clear();
        consumers.values().forEach(EventConsumer::close);
        consumers.clear();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    private void consume(ConsumerDefinition definition) {
        if (consumers.keySet().stream().anyMatch(definition.name()::equalsIgnoreCase)) {
            throw Code.INVALID_CONFIGURATION.failure("two beans define consumer " + definition.name() + "; rename one");
        }
        consumers.put(definition.name(), millrace.consume(definition));
    }

    private void join(GroupListener listener) {
        Group group = millrace.cluster().join(listener.group());
        groups.add(group);
        group.onChange(listener.onChange());
    }
}
