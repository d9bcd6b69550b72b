package dev.millrace.examples.broadcast;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.task.Registration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One instance of a service. It needs no store: the instances only agree on who owns which id. */
final class Instance implements AutoCloseable {
    private final Cluster cluster;
    private final Group billing;
    private final List<String> handled = new ArrayList<>();

    Instance(int port, List<String> seeds) {
        cluster = Cluster.builder()
                .name("broadcast-example")
                .port(port)
                .seeds(seeds)
                .start();
        billing = cluster.join("billing");
    }

    /** Hears a message that every other instance hears too. Around a change of members, two may handle it, or none. */
    void hear(String messageId) {
        if (billing.isHandledByMe(messageId)) {
            handled.add(messageId);
        }
    }

    /** Waits until so many instances have even shares. A real service would just go on working. */
    void awaitEvenShares(int instances) {
        var even = new CompletableFuture<Assignment>();
        Registration listening = billing.onChange(assignment -> {
            Collection<PartitionSet> shares = assignment.owners().values();
            if (shares.size() == instances
                    && shares.stream().allMatch(share -> share.size() >= Partitions.COUNT / instances)) {
                even.complete(assignment);
            }
        });
        try (listening) {
            even.orTimeout(2, TimeUnit.MINUTES).join();
        }
    }

    List<String> handled() {
        return handled;
    }

    @Override
    public void close() {
        cluster.close();
    }
}
