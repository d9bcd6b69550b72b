package dev.millrace.cluster;

import dev.millrace.failure.MillraceException;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the machines on which a cluster's members run. They all use the same port. */
public interface Discovery extends AutoCloseable {
    /** Opens a discovery. Implementations are found by {@link ServiceLoader}. */
    interface Provider {
        /** Returns the name of the setting that asks for it, such as {@code aws}. */
        String name();

        /** Opens the discovery, which the caller closes. */
        Discovery open();
    }

    /** Returns the host at which the other members reach this machine. */
    String ownHost();

    /**
     * Asks afresh for the hosts of all machines.
     *
     * @throws MillraceException {@code unavailable} if the service does not answer
     */
    List<String> hosts();

    @Override
    void close();
}
