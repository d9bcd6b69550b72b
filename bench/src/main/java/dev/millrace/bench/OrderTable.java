package dev.millrace.bench;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** An application's table of orders, of about 200 bytes each, in a database of its own. */
final class OrderTable implements AutoCloseable {
    private static final int TRANSACTION_ROWS = 1_000;

    private final Database database = new Database();
    private final HikariDataSource pool = database.pool(1, "");
    private final int rows;

    OrderTable(int rows) throws SQLException {
        this.rows = rows;
        execute("""
                CREATE TABLE orders (id bigint PRIMARY KEY, customer text, paid bigint, currency text, reference text, note text)
                WITH (autovacuum_enabled = off)""");
        execute("""
                INSERT INTO orders SELECT n, 'customer-' || n, 0, 'EUR', md5(n::text),
                    'a blue kettle with two cups, wrapped as a gift and sent to door ' || mod(n, 1000)
                FROM generate_series(1, %d) n""".formatted(rows));
        execute("VACUUM ANALYZE orders");
    }

    Database database() {
        return database;
    }

    int rows() {
        return rows;
    }

    /** Raises what has been paid for every order by one. */
    void updateAll() throws SQLException {
        for (int first = 1; first <= rows; first += TRANSACTION_ROWS) {
            execute("UPDATE orders SET paid = paid + 1 WHERE id BETWEEN " + first + " AND "
                    + (first + TRANSACTION_ROWS - 1));
        }
    }

    /** Gives one order a customer that no other has, and returns it. */
    String reassign(long number) throws SQLException {
        execute("UPDATE orders SET customer = 'new-" + number + "' WHERE id = " + (1 + number % rows));
        return "new-" + number;
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        pool.close();
        database.close();
    }
}
