package dev.millrace.examples.broadcast;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs three instances in one process, tells all of them every message, and stops one half way. */
public final class Broadcast {
    private static final int MESSAGES = 1_000;

    private Broadcast() {}

    public static void main(String[] arguments) throws InterruptedException {
        for (List<String> handled : run(Cluster.DEFAULT_PORT)) {
            System.out.println("An instance handled " + handled.size() + " of " + MESSAGES + " messages");
        }
    }

    /** Returns the messages that each instance handled. */
    static List<List<String>> run(int firstPort) throws InterruptedException {
        List<String> seeds = List.of("127.0.0.1:" + firstPort);
        try (var first = new Instance(firstPort, seeds);
                var second = new Instance(firstPort + 1, seeds)) {
            var third = new Instance(firstPort + 2, seeds);
            try (third) {
                broadcast(List.of(first, second, third), 0, MESSAGES / 2);
            }
            broadcast(List.of(first, second), MESSAGES / 2, MESSAGES);
            return List.of(first.handled(), second.handled(), third.handled());
        }
    }

    private static void broadcast(List<Instance> instances, int from, int to) throws InterruptedException {
        // Only so that the counts come out exact. A real service goes on working through a change.
        while (!agree(instances)) {
            Thread.sleep(100);
        }
        for (int number = from; number < to; number++) {
            for (Instance instance : instances) {
                instance.hear("invoice-" + number);
            }
        }
    }

    private static boolean agree(List<Instance> instances) {
        Optional<Map<Member, PartitionSet>> first = instances.get(0).settledOwners();
        return first.filter(owners -> owners.size() == instances.size())
                        .filter(owners ->
                                owners.values().stream().allMatch(share -> share.size() > Partitions.COUNT / 4))
                        .isPresent()
                && instances.stream()
                        .allMatch(instance -> instance.settledOwners().equals(first));
    }
}
