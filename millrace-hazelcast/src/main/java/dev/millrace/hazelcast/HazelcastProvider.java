package dev.millrace.hazelcast;

import dev.millrace.cluster.ClusterSettings;
import dev.millrace.cluster.Membership;
import dev.millrace.cluster.Roster;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Starts Hazelcast members. It is public only for {@link ServiceLoader}. */
public final class HazelcastProvider implements Membership.Provider {
    @Override
    public Membership start(ClusterSettings settings, Consumer<Roster> observer) {
        return HazelcastMember.start(settings, observer);
    }
}
