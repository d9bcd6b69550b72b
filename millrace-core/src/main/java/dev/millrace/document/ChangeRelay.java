package dev.millrace.document;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * The change feeds of a store that is told of changes as they happen and keeps no history. Each feed begins with lost
 * history, and loses it again if its reader falls too far behind.
 */
public final class ChangeRelay {
    private static final int BACKLOG_KEYS = 200_000;
    private static final int BATCH_KEYS = 2_000;

    private final List<QueuedFeed> feeds = new CopyOnWriteArrayList<>();

    /** Opens a feed, as {@link CollectionStore#changes} does. */
    public ChangeFeed open(Runnable wake) {
        var feed = new QueuedFeed(wake);
        feeds.add(feed);
        return feed;
    }

    /** Tells the open feeds of changes that readers of the store can see already. */
    public void changed(Collection<String> keys) {
        feeds.forEach(feed -> feed.add(keys));
    }

    /** Tells the open feeds that changes may have gone untold until now. */
    public void loseHistory() {
        feeds.forEach(QueuedFeed::lose);
    }

    private final class QueuedFeed implements ChangeFeed {
        private final Runnable wake;
        private final Set<String> keys = new LinkedHashSet<>();
        private boolean historyLost = true;

        QueuedFeed(Runnable wake) {
            this.wake = wake;
        }

        synchronized void add(Collection<String> changed) {
            keys.addAll(changed);
            if (keys.size() > BACKLOG_KEYS) {
                lose();
            } else {
                wake.run();
            }
        }

        synchronized void lose() {
            keys.clear();
            historyLost = true;
            wake.run();
        }

        @Override
        public synchronized Changes poll() {
            Set<String> batch = keys.stream().limit(BATCH_KEYS).collect(Collectors.toSet());
            batch.forEach(keys::remove);
            var changes = new Changes(batch, historyLost, "");
            historyLost = false;
            if (!keys.isEmpty()) {
                wake.run();
            }
            return changes;
        }

        @Override
        public void close() {
            feeds.remove(this);
        }
    }
}
