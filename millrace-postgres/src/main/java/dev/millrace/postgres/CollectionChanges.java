package dev.millrace.postgres;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.ChangeRelay;
import dev.millrace.document.CollectionNames;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Receives the changes to all of a deployment's collections, on one connection that is made when first needed. A message
 * is a table's name, a space and a key; the name alone means that any key may have changed.
 */
final class CollectionChanges implements AutoCloseable {
    private final SqlDatabase database;
    private final Map<String, ChangeRelay> relays = new ConcurrentHashMap<>();
    private @Nullable ChannelListener listening;
    private boolean isClosed;

    CollectionChanges(SqlDatabase database) {
        this.database = database;
    }

    /** Opens a table's feed, which fails whenever notifications are not arriving. */
    ChangeFeed open(String table, Runnable wake, Supplier<String> trigger) {
        ChannelListener source = listen();
        checkHearing(source);
        ChangeFeed relayed = relays.computeIfAbsent(CollectionNames.fold(table), unused -> new ChangeRelay())
                .open(wake);
        return new TriggeredFeed(relayed, () -> checkHearing(source), trigger);
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        if (listening != null) {
            listening.close();
        }
    }

    private synchronized ChannelListener listen() {
        if (isClosed) {
            throw database.failures().closed();
        }
        if (listening == null) {
            listening = new ChannelListener(database, database.schema() + ".keys", this::onConnect, this::onMessage);
        }
        return listening;
    }

    private static void checkHearing(ChannelListener source) {
        source.failure().ifPresent(cause -> {
            throw new MillraceException(cause.code(), Service.DOCUMENTS, cause.getMessage(), cause);
        });
    }

    private void onConnect() {
        relays.values().forEach(ChangeRelay::loseHistory);
    }

    private void onMessage(String message) {
        String[] parts = message.split(" ", 2);
        ChangeRelay relay = relays.get(CollectionNames.fold(parts[0]));
        if (relay != null && parts.length == 1) {
            relay.loseHistory();
        } else if (relay != null) {
            relay.changed(List.of(parts[1]));
        }
    }
}
