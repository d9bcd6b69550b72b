package dev.millrace.postgres;

import dev.millrace.document.ChangeFeed;
import dev.millrace.document.ChangeRelay;
import dev.millrace.document.CollectionNames;
import dev.millrace.failure.MillraceException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Hears of the changes to all of a deployment's collections, on one connection that is made when first needed. A message
 * is a table's name, a space and a key; the name alone means that any key may have changed.
 */
final class CollectionChanges implements AutoCloseable {
    private final Database database;
    private final Map<String, ChangeRelay> relays = new ConcurrentHashMap<>();
    private @Nullable Listening listening;
    private boolean isClosed;

    CollectionChanges(Database database) {
        this.database = database;
    }

    /** Opens a table's feed, which fails whenever changes are not being heard. */
    ChangeFeed open(String table, Runnable wake) {
        Listening source = listen();
        checkHearing(source);
        ChangeFeed relayed = relays.computeIfAbsent(CollectionNames.fold(table), unused -> new ChangeRelay())
                .open(wake);
        return new ChangeFeed() {
            @Override
            public Changes poll() {
                checkHearing(source);
                return relayed.poll();
            }

            @Override
            public void close() {
                relayed.close();
            }
        };
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        if (listening != null) {
            listening.close();
        }
    }

    private synchronized Listening listen() {
        if (isClosed) {
            throw database.failures().closed();
        }
        if (listening == null) {
            listening = new Listening(database, database.schema() + ".keys", this::onConnect, this::onMessage);
        }
        return listening;
    }

    private static void checkHearing(Listening source) {
        source.failure().ifPresent(cause -> {
            throw new MillraceException(cause.code(), cause.getMessage(), cause);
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
