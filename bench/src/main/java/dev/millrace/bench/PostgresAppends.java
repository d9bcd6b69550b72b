package dev.millrace.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.Millrace;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Single events with an id and an exact expected version, beside Message DB and Axon. */
final class PostgresAppends {
    private static final int WRITERS = 64;
    private static final String WRITE =
            "SELECT write_message(?::varchar, ?::varchar, 'Paid'::varchar, ?::jsonb, NULL::jsonb, ?::bigint)";

    private final Run run;
    private int trial;

    private PostgresAppends(Run run) {
        this.run = run;
    }

    static void run(Run run) throws Exception {
        var appends = new PostgresAppends(run);
        try (var ours = new Database();
                var theirs = new Database();
                Millrace millrace = run.millrace().log(ours.address()).start();
                HikariDataSource pool = theirs.pool(WRITERS, "currentSchema=message_store,public")) {
            theirs.installMessageDb();
            Log log = millrace.log();
            try (var axon = new Axon(WRITERS)) {
                run.compare(
                        "events/s",
                        () -> appends.millrace(log, WRITERS, false),
                        Map.of(
                                "append-postgres-64", () -> appends.messageDb(pool, WRITERS, false),
                                "append-postgres-64-axon", () -> appends.axon(axon)));
            }
            run.compare(
                    "append-postgres-64-spread",
                    "events/s",
                    () -> appends.millrace(log, WRITERS, true),
                    () -> appends.messageDb(pool, WRITERS, true));
            run.compare(
                    "append-postgres-1",
                    "events/s",
                    () -> appends.millrace(log, 1, false),
                    () -> appends.messageDb(pool, 1, false));
        }
    }

    private double millrace(Log log, int writers, boolean spread) throws Exception {
        trial++;
        return run.rate(
                writers,
                (writer, number) -> log.append(
                        stream(writer, number, spread),
                        Orders.expectedOf(number),
                        NewEvent.of("Paid", Orders.body(number)).withId(id())));
    }

    private double messageDb(HikariDataSource pool, int writers, boolean spread) throws Exception {
        trial++;
        List<PreparedStatement> statements = new ArrayList<>();
        try {
            for (int writer = 0; writer < writers; writer++) {
                statements.add(pool.getConnection().prepareStatement(WRITE));
            }
            return run.rate(writers, (writer, number) -> {
                PreparedStatement write = statements.get(writer);
                write.setString(1, id());
                write.setString(2, stream(writer, number, spread));
                write.setString(3, Orders.body(number).toString());
                write.setLong(4, Orders.versionOf(number) - 1);
                write.executeQuery().close();
            });
        } finally {
            release(statements);
        }
    }

    private double axon(Axon axon) throws Exception {
        trial++;
        return run.rate(
                WRITERS,
                (writer, number) -> axon.append(
                        List.of(Axon.event(stream(writer, number, false), Orders.versionOf(number), number))));
    }

    /** Message DB takes what stands before the first hyphen as the category, and locks it for each write. */
    private String stream(int writer, long number, boolean spread) {
        return (spread ? "order" + writer : "order") + "-" + trial + "." + writer + "." + Orders.streamOf(number);
    }

    private static String id() {
        return new UUID(
                        ThreadLocalRandom.current().nextLong(),
                        ThreadLocalRandom.current().nextLong())
                .toString();
    }

    private static void release(List<PreparedStatement> statements) throws SQLException {
        for (PreparedStatement statement : statements) {
            Connection connection = statement.getConnection();
            connection.close();
        }
    }
}
