package dev.millrace.bench;

import dev.millrace.Millrace;
import dev.millrace.postgres.Postgres;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Following a table into the embedded log, beside Debezium with a handler that only counts. Each trial has a new table. */
final class SourceIntake {
    private final Run run;
    private final MeterRegistry meters = new SimpleMeterRegistry();

    private SourceIntake(Run run) {
        this.run = run;
    }

    static void run(Run run) throws Exception {
        var intake = new SourceIntake(run);
        int changed = run.size(100_000, 200_000);
        run.compare("source-changes", "rows/s", () -> intake.changes(changed), () -> debeziumChanges(changed));
        if (run.wants("source-scan")) {
            try (var table = new OrderTable(run.size(200_000, 1_000_000))) {
                run.compare("source-scan", "rows/s", () -> intake.scan(table), () -> debeziumScan(table));
            }
        }
    }

    static void take(Semaphore handled, int rows) throws InterruptedException {
        if (!handled.tryAcquire(rows, 2, TimeUnit.MINUTES)) {
            throw new IllegalStateException("Debezium did not finish");
        }
    }

    /** Returns once Debezium has left its snapshot behind and takes changes. */
    static void awaitStreaming(OrderTable table, Semaphore handled) throws Exception {
        take(handled, table.rows());
        table.reassign(0);
        take(handled, 1);
    }

    private double changes(int rows) throws Exception {
        try (var table = new OrderTable(rows);
                Millrace millrace = follow(table)) {
            awaitEvents(rows);
            double seconds = Run.seconds(() -> {
                table.updateAll();
                awaitEvents(2L * rows);
            });
            millrace.sourceControl("orders").drop();
            return rows / seconds;
        }
    }

    private static double debeziumChanges(int rows) throws Exception {
        var handled = new Semaphore(0);
        try (var table = new OrderTable(rows);
                var unused = new Debezium(table.database(), batch -> handled.release(batch.size()))) {
            awaitStreaming(table, handled);
            return rows
                    / Run.seconds(() -> {
                        table.updateAll();
                        take(handled, rows);
                    });
        }
    }

    private double scan(OrderTable table) throws Exception {
        long began = System.nanoTime();
        try (Millrace millrace = follow(table)) {
            awaitEvents(table.rows());
            double rate = table.rows() / ((System.nanoTime() - began) / 1e9);
            millrace.sourceControl("orders").drop();
            return rate;
        }
    }

    private static double debeziumScan(OrderTable table) throws Exception {
        var handled = new Semaphore(0);
        long began = System.nanoTime();
        try (var unused = new Debezium(table.database(), batch -> handled.release(batch.size()))) {
            take(handled, table.rows());
            return table.rows() / ((System.nanoTime() - began) / 1e9);
        }
    }

    private Millrace follow(OrderTable table) throws IOException {
        meters.clear();
        return run.millrace()
                .meters(meters)
                .source(Postgres.source("orders", table.database().address()))
                .start();
    }

    /** The meter counts an event once the log has synced it. */
    private void awaitEvents(long events) throws Exception {
        Counter appended = meters.counter("millrace.source.events", "source", "orders");
        Run.await(() -> appended.count() >= events, 2);
        Run.check((long) appended.count(), events, "the source's events");
    }
}
