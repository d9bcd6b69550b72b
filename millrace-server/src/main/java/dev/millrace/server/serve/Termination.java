package dev.millrace.server.serve;

import dev.millrace.internal.concurrent.Signal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Consumer;

/**
 * Handles SIGTERM and SIGINT. A shutdown hook would not do: the process would exit with 143, and the drivers' own hooks
 * would close them under the requests that are draining. The JDK's only way is {@code sun.misc.Signal}, which is reached
 * by reflection because javac warns of it in a way that cannot be suppressed.
 */
final class Termination {
    private Termination() {}

    /** Returns a signal that is raised at each of them. */
    static Signal requested() {
        var requested = new Signal();
        Consumer<Object> listener = signal -> requested.raise();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle accept = MethodHandles.publicLookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class));
            Object proxy = MethodHandleProxies.asInterfaceInstance(handler, accept.bindTo(listener));
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM does not let a program handle signals", e);
        }
        return requested;
    }
}
