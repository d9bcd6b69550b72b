package dev.millrace.internal.task;

import java.util.concurrent.ThreadFactory;

/** Makes threads that never keep the application's JVM alive. */
public final class Daemons {
    private Daemons() {}

    /** Returns a factory of threads whose name is "millrace" and then this one. */
    public static ThreadFactory named(String name) {
        return named(name, 0);
    }

    /** As {@link #named(String)}, with a stack of this size; 0 is the JVM's default. */
    public static ThreadFactory named(String name, long stackBytes) {
        return work -> {
            var thread = new Thread(null, work, "millrace " + name, stackBytes);
            thread.setDaemon(true);
            return thread;
        };
    }
}
