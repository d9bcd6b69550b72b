package dev.millrace.hazelcast;

import com.hazelcast.config.Config;
import com.hazelcast.config.InvalidConfigurationException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent.LifecycleState;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.hazelcast.network.HazelcastLog;
import dev.millrace.hazelcast.network.MemberNetwork;
import dev.millrace.hazelcast.request.HazelcastGrid;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.hazelcast.request.RequestSender;
import dev.millrace.hazelcast.storage.MemberHealth;
import dev.millrace.internal.task.Scheduler;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.spi.cluster.Membership;
import dev.millrace.spi.cluster.Roster;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running Hazelcast member, with its groups and its share of the grid. */
final class HazelcastMember implements Membership {
    private static final Logger LOG = LoggerFactory.getLogger(HazelcastMember.class);
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration FOR_GOOD = Duration.ofDays(365);

    private final HazelcastInstance hazelcast;
    private final MemberNetwork network;
    private final RosterPublisher rosters;
    private final HazelcastGrid grid;
    private final MemberHealth health;
    private final Scheduler.Running watch;

    private HazelcastMember(
            HazelcastInstance hazelcast, MemberNetwork network, MemberService service, Consumer<Roster> observer) {
        this.hazelcast = hazelcast;
        this.network = network;
        var sender = new RequestSender(service);
        hazelcast.getLifecycleService().addLifecycleListener(event -> {
            if (event.getState() == LifecycleState.SHUTTING_DOWN) {
                sender.close();
            }
        });
        grid = new HazelcastGrid(service, sender);
        rosters = new RosterPublisher(service, sender, observer);
        health = service.health();
        health.watchThreadsOf(hazelcast);
        watch = Scheduler.threads().start("the grid's watch", () -> {
            service.localMaps().windows().sweep();
            return stopIfFailed();
        });
    }

    static HazelcastMember start(ClusterSettings settings, Consumer<Roster> observer) {
        HazelcastLog.prepare();
        var service = new MemberService();
        Config config = HazelcastConfig.of(settings, service);
        MemberNetwork network = MemberNetwork.open(settings);
        HazelcastInstance hazelcast = null;
        try {
            hazelcast = network.start(config);
            network.checkAdmitted(hazelcast);
            return new HazelcastMember(hazelcast, network, service, observer);
        } catch (RuntimeException e) {
            if (hazelcast != null) {
                hazelcast.getLifecycleService().terminate();
            }
            network.close();
            throw e instanceof MillraceException known
                    ? known
                    : new MillraceException(
                            e instanceof InvalidConfigurationException ? Code.INVALID_CONFIGURATION : Code.UNAVAILABLE,
                            Service.GRID,
                            "this member could not join the cluster " + settings.name() + " (" + e.getMessage()
                                    + "); check the cluster's settings, and that the members reach each other",
                            e);
        }
    }

    @Override
    public void announce(Set<String> groups) {
        rosters.announce(groups);
    }

    @Override
    public Optional<String> failure() {
        return health.failure()
                .or(() -> hazelcast.getLifecycleService().isRunning()
                        ? Optional.empty()
                        : Optional.of("the grid has stopped; see the log for the cause, and restart the process"));
    }

    @Override
    public <T> Optional<T> part(Class<T> type) {
        return Stream.of(grid, hazelcast)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    @Override
    public void close() {
        try (network) {
            watch.close();
            if (!health.isSound()) {
                hazelcast.getLifecycleService().terminate();
            }
            rosters.close();
            hazelcast.shutdown();
        }
    }

    /** A member that has failed hands nothing over: the others load its partitions from the store. */
    private Duration stopIfFailed() {
        Optional<String> failure = failure();
        if (failure.isEmpty()) {
            return WATCH_INTERVAL;
        }
        hazelcast.getLifecycleService().terminate();
        LOG.error("{}", failure.get());
        return FOR_GOOD;
    }
}
