package dev.millrace.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.postgres.Postgres;
import dev.millrace.query.Query;
import dev.millrace.view.View;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Fifty views on PostgreSQL, of which one takes each event, beside one view that takes them all. */
final class ManyViews {

    private static final int VIEWS = 50;
    private static final int WRITERS = 16;

    private ManyViews() {}

    static void run(Run run) throws Exception {
        if (run.wants("views-50-threads")) {
            List<Double> one = idleThreads(run, 1);
            run.report(new Result("views-50-threads", "threads", idleThreads(run, VIEWS), one));
        }
        if (Stream.of("views-50-idle", "views-50-calls", "views-50").anyMatch(run::wants)) {
            compareWork(run);
        }
    }

    /** Counts all of the process's threads, with one instance running and its views at rest. */
    private static List<Double> idleThreads(Run run, int views) throws Exception {
        try (var database = new Database();
                HikariDataSource pool = database.pool(16, "");
                Millrace millrace = start(run, pool, views)) {
            Run.check(millrace.views().size(), views, "views");
            Thread.sleep(run.size(5_000, 10_000));
            List<Double> counts = new ArrayList<>();
            while (counts.size() < 5) {
                Thread.sleep(300);
                counts.add((double) ManagementFactory.getThreadMXBean().getThreadCount());
            }
            return counts;
        }
    }

    private static void compareWork(Run run) throws Exception {
        try (var manyDatabase = new Database();
                var oneDatabase = new Database()) {
            var manyCalls = new AtomicLong();
            var oneCalls = new AtomicLong();
            try (HikariDataSource manyPool = manyDatabase.pool(16, "");
                    HikariDataSource onePool = oneDatabase.pool(16, "");
                    Millrace many = start(run, counting(manyPool, manyCalls), VIEWS);
                    Millrace one = start(run, counting(onePool, oneCalls), 1)) {
                run.compare("views-50-idle", "calls/s", () -> idleRate(run, manyCalls), () -> idleRate(run, oneCalls));
                run.compare(
                        "views-50-calls",
                        "calls",
                        () -> callsForAnAppend(many, manyCalls),
                        () -> callsForAnAppend(one, oneCalls));
                run.compare("views-50", "events/s", () -> foldedRate(run, many, VIEWS), () -> foldedRate(run, one, 1));
            }
        }
    }

    private static Millrace start(Run run, DataSource pool, int views) throws IOException {
        Millrace.Builder builder = run.millrace().log(Postgres.log(pool)).documents(Postgres.documents(pool));
        for (int number = 0; number < views; number++) {
            builder = builder.view(View.of("v" + number, Json.class)
                    .streams("v" + number + "-")
                    .latest());
        }
        return builder.start().awaitReady(Run.HEAD.patience());
    }

    /** Each call to the database borrows one connection. */
    private static DataSource counting(DataSource pool, AtomicLong calls) {
        return (DataSource) Proxy.newProxyInstance(
                DataSource.class.getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getConnection")) {
                        calls.incrementAndGet();
                    }
                    return method.invoke(pool, arguments);
                });
    }

    private static double idleRate(Run run, AtomicLong calls) throws Exception {
        long before = calls.get();
        double seconds = Run.seconds(() -> Thread.sleep(run.size(2_000, 5_000)));
        return (calls.get() - before) / seconds;
    }

    private static double callsForAnAppend(Millrace millrace, AtomicLong calls) {
        int appends = 500;
        long before = calls.get();
        for (int number = 0; number < appends; number++) {
            Position written = append(millrace, 0, number);
            Run.check(
                    millrace.view("v0").after(written).get("v0-" + number).stream()
                            .count(),
                    1,
                    "documents found");
        }
        return (double) (calls.get() - before) / appends;
    }

    private static double foldedRate(Run run, Millrace millrace, int views) throws Exception {
        var appended = new AtomicLong();
        double seconds = Run.seconds(() -> {
            run.rate(WRITERS, (writer, count) -> {
                long number = appended.getAndIncrement();
                append(millrace, (int) (number % views), number % 10_000);
            });
            for (int view = 0; view < views; view++) {
                millrace.view("v" + view).after(Run.HEAD).query(Query.all().limit(1));
            }
        });
        return appended.get() / seconds;
    }

    private static Position append(Millrace millrace, int view, long key) {
        return millrace.log()
                .append("v" + view + "-" + key, Expected.any(), NewEvent.of("Paid", Orders.body(key)))
                .position();
    }
}
