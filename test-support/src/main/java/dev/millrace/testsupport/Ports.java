package dev.millrace.testsupport;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives out loopback ports from below the range that the system uses for outgoing connections. */
public final class Ports {
    private static final int COUNT = 1_500;

    /** Tests run in up to four JVMs at once, and each has a range of its own. */
    private static final int FIRST = 26_000 + Integer.getInteger("millrace.fork", 0) % 4 * COUNT;

    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            try (var probe =
                    new ServerSocket(FIRST + NEXT.getAndIncrement() % COUNT, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // The next one may be free.
            }
        }
        throw new IllegalStateException("no port is free");
    }
}
