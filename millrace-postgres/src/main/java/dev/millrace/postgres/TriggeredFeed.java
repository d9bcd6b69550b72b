package dev.millrace.postgres;

import dev.millrace.document.ChangeFeed;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A feed that also checks its connection and the trigger behind it. A restore replaces the table, or loads it with the
 * trigger off, and sends no notification.
 */
final class TriggeredFeed implements ChangeFeed {
    private static final long CHECK_EVERY_NANOS = 500_000_000;

    private final ChangeFeed notified;
    private final Runnable checkHearing;
    private final Supplier<String> trigger;
    private @Nullable String known;
    private long checkedAt;

    /** @param trigger returns what identifies the trigger now, and throws if there is none */
    TriggeredFeed(ChangeFeed notified, Runnable checkHearing, Supplier<String> trigger) {
        this.checkHearing = checkHearing;
        this.notified = notified;
        this.trigger = trigger;
    }

    @Override
    public Changes poll() {
        checkHearing.run();
        Changes changes = notified.poll();
        if (known != null && !changes.historyLost() && System.nanoTime() - checkedAt < CHECK_EVERY_NANOS) {
            return changes;
        }
        String before = known;
        known = trigger.get();
        checkedAt = System.nanoTime();
        return known.equals(before) ? changes : new Changes(changes.keys(), true, changes.token());
    }

    @Override
    public void close() {
        notified.close();
    }
}
