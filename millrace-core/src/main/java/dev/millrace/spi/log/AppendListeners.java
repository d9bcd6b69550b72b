package dev.millrace.spi.log;

import dev.millrace.task.Registration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who asked to be told of appends. For back ends. */
public final class AppendListeners {
    private static final Logger LOG = LoggerFactory.getLogger(AppendListeners.class);

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public Registration add(Runnable listener) {
        // Wrapped, so that closing twice cannot remove another registration of the same listener.
        Runnable own = () -> listener.run();
        listeners.add(own);
        return () -> listeners.remove(own);
    }

    /** Calls every listener. One that throws fails neither the others nor the append, which is durable by now. */
    public void tell() {
        for (Runnable listener : listeners) {
            try {
                listener.run();
            } catch (RuntimeException e) {
                LOG.warn("a listener for appends failed", e);
            }
        }
    }
}
