package dev.millrace.bench;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's embedded engine on the table of {@link OrderTable}. It converts nothing, and keeps its offsets in memory. */
final class Debezium implements AutoCloseable {
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final Thread thread;

    /** Begins with a snapshot. The handler gets each batch's rows as they are after the change. */
    Debezium(Database database, Consumer<List<Struct>> handler) {
        var settings = new Properties();
        settings.putAll(database.debeziumSettings());
        settings.putAll(Map.of(
                "name", Run.freshName(),
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "topic.prefix", "bench",
                "plugin.name", "pgoutput",
                "slot.name", Run.freshName(),
                "slot.drop.on.stop", "true",
                "table.include.list", "public.orders"));
        settings.putAll(Map.of(
                "max.batch.size", "8192",
                "max.queue.size", "32768",
                "poll.interval.ms", "1",
                "snapshot.fetch.size", "20000",
                "extended.headers.enabled", "false"));
        engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .notifying((events, committer) -> {
                    if (!events.isEmpty()) {
                        handler.accept(events.stream()
                                .map(event -> ((Struct) event.value().value()).getStruct("after"))
                                .toList());
                        committer.markProcessed(events.get(events.size() - 1));
                    }
                    committer.markBatchFinished();
                })
                .build();
        thread = new Thread(engine, "debezium");
        thread.start();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        engine.close();
        thread.join();
    }
}
