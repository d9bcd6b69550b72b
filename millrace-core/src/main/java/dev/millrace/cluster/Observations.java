package dev.millrace.cluster;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.internal.task.Daemons;
import dev.millrace.spi.cluster.Roster;
import dev.millrace.task.Registration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the latest roster, works out what follows from it, and tells the listeners. */
final class Observations {
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("cluster listener"));
    private final Listeners<MemberEvent> memberListeners = new Listeners<>(threads);
    private final Map<Listeners<Assignment>, String> groupListeners = new HashMap<>();
    private volatile @Nullable Observed seen;

    /** It lags only if telling failed, and then the next roster makes up for that. */
    private @Nullable Observed told;

    /** A roster with the assignments of its groups, which are asked for with every message. */
    private record Observed(Roster roster, Map<String, Assignment> assignments) {
        Assignment assignment(String group) {
            Assignment known = assignments.get(group);
            return known != null ? known : roster.assignment(group);
        }
    }

    synchronized void observe(Roster roster) {
        Observed before = told;
        var now = new Observed(
                roster,
                roster.groups().keySet().stream().collect(Collectors.toMap(group -> group, roster::assignment)));
        seen = now;
        if (before != null) {
            tell(before, now);
        }
        told = now;
    }

    private void tell(Observed before, Observed now) {
        now.roster().eventsSince(before.roster()).forEach(memberListeners::tell);
        groupListeners.forEach((listeners, group) -> {
            if (!now.assignment(group).equals(before.assignment(group))) {
                listeners.tell(now.assignment(group));
            }
        });
    }

    Roster roster() {
        return requireNonNull(seen).roster();
    }

    Assignment assignment(String group) {
        return requireNonNull(seen).assignment(group);
    }

    synchronized Registration onMember(Consumer<MemberEvent> listener) {
        return memberListeners.add(listener, roster().joins());
    }

    /** Returns a place in a group; {@code leave} runs when it is first closed. */
    synchronized Group place(String group, Runnable leave) {
        var place = new GroupHandle(group, leave);
        groupListeners.put(place.listeners, group);
        return place;
    }

    synchronized void close() {
        memberListeners.clear();
        groupListeners.keySet().forEach(Listeners::clear);
        threads.shutdown();
    }

    private final class GroupHandle implements Group {
        private final String group;
        private final Runnable leave;
        private final Listeners<Assignment> listeners = new Listeners<>(threads);
        private volatile boolean isClosed;

        GroupHandle(String group, Runnable leave) {
            this.group = group;
            this.leave = leave;
        }

        @Override
        public Assignment assignment() {
            Assignment assignment = Observations.this.assignment(group);
            // The member may have other places in the group, but this one no longer has a share.
            return isClosed ? new Assignment(assignment.self(), Map.of()) : assignment;
        }

        @Override
        public Registration onChange(Consumer<Assignment> listener) {
            synchronized (Observations.this) {
                if (threads.isShutdown() || isClosed) {
                    throw Code.CLOSED.failure("this member has left the group " + group + "; join it again");
                }
                return listeners.add(listener, List.of(assignment()));
            }
        }

        @Override
        public void close() {
            synchronized (Observations.this) {
                if (groupListeners.remove(listeners) == null) {
                    return;
                }
                isClosed = true;
                listeners.clear();
            }
            leave.run();
        }
    }
}
