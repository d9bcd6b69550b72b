package dev.millrace.cluster;

import dev.millrace.task.Registration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells listeners of events. Each hears them in order, and one that throws or blocks holds up no other. */
final class Listeners<E> {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final Executor threads;
    private final List<Mailbox> mailboxes = new CopyOnWriteArrayList<>();

    Listeners(Executor threads) {
        this.threads = threads;
    }

    /** Adds a listener, which first hears the present state. The caller keeps {@link #tell} from running meanwhile. */
    Registration add(Consumer<E> listener, List<E> present) {
        var mailbox = new Mailbox(listener);
        mailboxes.add(mailbox);
        present.forEach(mailbox::post);
        return () -> mailboxes.remove(mailbox);
    }

    void tell(E event) {
        mailboxes.forEach(mailbox -> mailbox.post(event));
    }

    void clear() {
        mailboxes.clear();
    }

    private final class Mailbox {
        private final Consumer<E> listener;
        private CompletableFuture<@Nullable Void> last = CompletableFuture.completedFuture(null);

        Mailbox(Consumer<E> listener) {
            this.listener = listener;
        }

        synchronized void post(E event) {
            // A delivery can fail for want of memory or of a thread, and the later ones must still be made.
            last = last.exceptionally(failure -> null).thenRunAsync(() -> deliver(event), threads);
        }

        private void deliver(E event) {
            try {
                if (mailboxes.contains(this)) {
                    listener.accept(event);
                }
            } catch (RuntimeException | Error e) {
                LOG.warn("a listener to the cluster failed, and will hear the next change", e);
            }
        }
    }
}
