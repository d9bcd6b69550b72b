package dev.millrace.aws;

import dev.millrace.cluster.Discovery;
import java.util.ServiceLoader;

/** Opens the discovery called {@code aws}. It is public only for {@link ServiceLoader}. */
public final class AwsProvider implements Discovery.Provider {
    @Override
    public String name() {
        return "aws";
    }

    @Override
    public Discovery open() {
        return new AutoScalingDiscovery(OwnInstance.read());
    }
}
