package dev.millrace.hazelcast;

import com.hazelcast.instance.BuildInfoProvider;
import dev.millrace.failure.Code;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.spi.cluster.Membership;
import dev.millrace.spi.cluster.Roster;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Starts Hazelcast members. It is public only for {@link ServiceLoader}. */
public final class HazelcastProvider implements Membership.Provider {
    /** This module uses Hazelcast's internals, so it runs only on the versions that its pom.xml tests it on. */
    private static final List<String> TESTED = List.of("5.5.0", "5.7.0");

    @Override
    public Membership start(ClusterSettings settings, Consumer<Roster> observer) {
        String version = BuildInfoProvider.getBuildInfo().getVersion();
        if (!TESTED.contains(version)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "Hazelcast " + version + " is on the class path, and Millrace has not been tested on it; set"
                            + " com.hazelcast:hazelcast to " + String.join(" or ", TESTED)
                            + " (in Spring Boot, with the property hazelcast.version)");
        }
        return HazelcastMember.start(settings, observer);
    }
}
