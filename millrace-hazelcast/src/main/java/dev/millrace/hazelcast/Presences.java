package dev.millrace.hazelcast;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** This member's {@link Presence}, and the last that it has heard of each other's. */
final class Presences {
    private final Map<UUID, Presence> heard = new ConcurrentHashMap<>();
    private volatile Presence mine = Presence.FIRST;
    private volatile Runnable listener = () -> {};

    Presence mine() {
        return mine;
    }

    synchronized void declare(Set<String> groups, boolean isLeaving) {
        mine = new Presence(mine.version() + 1, List.copyOf(groups), isLeaving);
    }

    void hear(UUID member, Presence presence) {
        heard.merge(member, presence, Presence::newer);
        listener.run();
    }

    void onHearing(Runnable listener) {
        this.listener = listener;
    }

    /** Forgets all but these members, and returns what is known of them. */
    Map<UUID, Presence> keepOnly(Collection<UUID> members) {
        heard.keySet().retainAll(members);
        return Map.copyOf(heard);
    }
}
