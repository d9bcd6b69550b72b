package dev.millrace.acceptance.query;

import dev.millrace.testsupport.Servers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The things' scalar fields in a temporary table of a real PostgreSQL, as the judge of what SQL means. */
final class PostgresTable implements AutoCloseable {
    private final Connection connection;

    PostgresTable(Things things) throws SQLException {
        connection = DriverManager.getConnection(Servers.postgresJdbcUrl());
        run("""
            CREATE TEMPORARY TABLE things (__key text COLLATE "C.utf8", name text COLLATE "C.utf8", note text COLLATE "C.utf8",
                value numeric, ok boolean, time timestamptz,
                    "ship.to" text COLLATE "C.utf8", next text COLLATE "C.utf8")""", List.of());
        run("SET TIME ZONE 'UTC'", List.of());
        for (var document : things.documents.entrySet()) {
            var cells = new ArrayList<Object>(List.of(document.getKey()));
            Things.SCALARS.forEach(field -> cells.add(document.getValue().get(field.name())));
            run("INSERT INTO things VALUES (?, ?, ?, ?, ?, ?, ?, ?)", cells);
        }
    }

    /** Spells numbers alike whatever their scale, and averages to the digits that both sides keep. */
    static List<List<Object>> comparable(List<String> columns, List<List<Object>> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> comparable(row.get(i), columns.get(i).startsWith("avg")))
                        .toList())
                .toList();
    }

    private static Object comparable(Object cell, boolean average) {
        if (cell instanceof Number number) {
            return new BigDecimal(number.toString(), new MathContext(average ? 12 : 0)).stripTrailingZeros();
        }
        return cell instanceof Timestamp time ? time.toInstant() : cell;
    }

    List<List<Object>> run(String sql, List<Object> parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            List<List<Object>> rows = new ArrayList<>();
            ResultSet result = statement.execute() ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
