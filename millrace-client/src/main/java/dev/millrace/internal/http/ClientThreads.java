package dev.millrace.internal.http;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes the client's pools. Their threads end soon after their work, so closing a client leaves none. */
public final class ClientThreads {
    private static final long IDLE_SECONDS = 2;

    private ClientThreads() {}

    public static Executor pool() {
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
                    var thread = new Thread(work, "millrace client");
                    thread.setDaemon(true);
                    return thread;
                });
    }
}
