package dev.millrace.postgres;

import dev.millrace.document.ChangeRelay;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.task.Signal;
import java.time.Duration;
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
    private final Signal connected = new Signal();
    private @Nullable Listening listening;
    private boolean isClosed;

    CollectionChanges(Database database) {
        this.database = database;
    }

    /** Returns a table's relay once changes are being heard, so that the load that follows need not be repeated. */
    ChangeRelay of(String table) {
        listen();
        connected.awaitChange(0, Duration.ofSeconds(Database.CONNECT_SECONDS));
        if (connected.count() == 0) {
            throw new MillraceException(
                    Code.UNAVAILABLE,
                    "documents: PostgreSQL has not let Millrace LISTEN; check that it can be reached");
        }
        return relays.computeIfAbsent(table, unused -> new ChangeRelay());
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        if (listening != null) {
            listening.close();
        }
    }

    private synchronized void listen() {
        if (isClosed) {
            throw database.failures().closed();
        }
        if (listening == null) {
            listening = new Listening(database, database.schema() + ".keys", this::onConnect, this::onMessage);
        }
    }

    private void onConnect() {
        relays.values().forEach(ChangeRelay::loseHistory);
        connected.raise();
    }

    private void onMessage(String message) {
        String[] parts = message.split(" ", 2);
        ChangeRelay relay = relays.get(parts[0]);
        if (relay != null && parts.length == 1) {
            relay.loseHistory();
        } else if (relay != null) {
            relay.changed(List.of(parts[1]));
        }
    }
}
