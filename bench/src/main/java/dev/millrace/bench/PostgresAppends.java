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

    private enum Ids {
        ASCENDING,
        SPREAD,
        RANDOM
    }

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
                        () -> appends.millrace(log, WRITERS, Ids.ASCENDING),
                        Map.of(
                                "append-postgres-64", () -> appends.messageDb(pool, WRITERS, Ids.ASCENDING),
                                "append-postgres-64-axon", () -> appends.axon(axon)));
            }
            run.compare(
                    "append-postgres-64-spread",
                    "events/s",
                    () -> appends.millrace(log, WRITERS, Ids.SPREAD),
                    () -> appends.messageDb(pool, WRITERS, Ids.SPREAD));
            run.compare(
                    "append-postgres-64-random",
                    "events/s",
                    () -> appends.millrace(log, WRITERS, Ids.RANDOM),
                    () -> appends.messageDb(pool, WRITERS, Ids.RANDOM));
            run.compare(
                    "append-postgres-1",
                    "events/s",
                    () -> appends.millrace(log, 1, Ids.ASCENDING),
                    () -> appends.messageDb(pool, 1, Ids.ASCENDING));
        }
    }

    private double millrace(Log log, int writers, Ids ids) throws Exception {
        trial++;
        return run.rate(
                writers,
                (writer, number) -> log.append(
                        stream(writer, number, ids),
                        Orders.expectedOf(number),
                        NewEvent.of("Paid", Orders.body(number)).withId(id())));
    }

    private double messageDb(HikariDataSource pool, int writers, Ids ids) throws Exception {
        trial++;
        List<PreparedStatement> statements = new ArrayList<>();
        try {
            for (int writer = 0; writer < writers; writer++) {
                statements.add(pool.getConnection().prepareStatement(WRITE));
            }
            return run.rate(writers, (writer, number) -> {
                PreparedStatement write = statements.get(writer);
                write.setString(1, id());
                write.setString(2, stream(writer, number, ids));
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
                        List.of(Axon.event(stream(writer, number, Ids.ASCENDING), Orders.versionOf(number), number))));
    }

    /** Message DB takes what stands before the first hyphen as the category, and locks it for each write. */
    private String stream(int writer, long number, Ids ids) {
        long stream = Orders.streamOf(number);
        return switch (ids) {
            case ASCENDING -> "order-" + trial + "." + writer + "." + stream;
            case SPREAD -> "order" + writer + "-" + trial + "." + writer + "." + stream;
            case RANDOM -> "order-" + Orders.reference(((long) trial << 48) + ((long) writer << 32) + stream);
        };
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
