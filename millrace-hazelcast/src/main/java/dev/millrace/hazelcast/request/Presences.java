package dev.millrace.hazelcast.request;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** This member's {@link Presence}, and the last that it has heard of each other's. */
public final class Presences {
    private final Map<UUID, Presence> heard = new ConcurrentHashMap<>();
    private volatile Presence mine = Presence.FIRST;
    private volatile Runnable listener = () -> {};

    public Presence mine() {
        return mine;
    }

    public synchronized void declare(Set<String> groups, boolean isLeaving) {
        mine = new Presence(mine.version() + 1, List.copyOf(groups), isLeaving);
    }

    public void hear(UUID member, Presence presence) {
        heard.merge(member, presence, Presence::newer);
        listener.run();
    }

    public void onHearing(Runnable listener) {
        this.listener = listener;
    }

    /** Forgets all but these members, and returns what is known of them. */
    public Map<UUID, Presence> keepOnly(Collection<UUID> members) {
        heard.keySet().retainAll(members);
        return Map.copyOf(heard);
    }
}
