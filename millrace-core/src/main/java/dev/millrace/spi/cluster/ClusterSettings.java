package dev.millrace.spi.cluster;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Discovery;
import dev.millrace.failure.Code;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Cluster.Builder} tells the {@link Membership}.
 *
 * @param host the address to bind; null for the default
 * @param advertise the host, perhaps with a port, at which others reach this member; null for what it binds
 * @param secret what members prove to each other; null for none, which only a member on loopback may have
 */
public record ClusterSettings(
        String name,
        @Nullable String host,
        int port,
        @Nullable String advertise,
        Join join,
        @Nullable Secret secret,
        List<Customizer<?>> customizers) {

    /** A secret, which it keeps out of logs. */
    public record Secret(String text) {
        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    /** How a member finds the others. */
    public sealed interface Join {}

    /** It has no others, and opens no port. */
    public record Alone() implements Join {}

    /** It tries these hosts, each perhaps with a port. With none, it founds a cluster. */
    public record Seeds(List<String> addresses) implements Join {}

    /** It asks the Kubernetes API for the endpoints of a service. */
    public record Kubernetes(String service) implements Join {}

    /** It asks a {@link Discovery}, which it opens at start and closes when it stops. */
    public record Discovered(Supplier<Discovery> opener) implements Join {}

    /** An application's change to the engine's own configuration. */
    public record Customizer<C>(Class<C> type, UnaryOperator<C> change) {
        /** Returns the changed configuration. */
        public <T> T applyTo(Class<T> engineType, T configuration) {
            if (!type.equals(engineType)) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "the cluster cannot be customised through " + type.getName() + "; use " + engineType.getName());
            }
            return engineType.cast(change.apply(type.cast(configuration)));
        }
    }
}
