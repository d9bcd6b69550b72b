package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds what a source's {@code where} reads beside the row. A change to that is in no feed, so rows would stay after they stop matching. */
final class WhereCheck {
    /** Strings, comments, quoted names and words. The last two are captured, with any bracket that makes them a call. */
    private static final Pattern TOKEN = Pattern.compile(
            "[eE]'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|--.*|/\\*(?s:.*?)\\*/|(\"[^\"]++\"|[\\p{L}_][\\p{L}\\d_$]*+)\\s*+(\\()?");

    private static final String MOMENT = "'(?:now|today|yesterday|tomorrow)'";
    private static final Pattern CAST_MOMENT = Pattern.compile(
            "(?i)" + MOMENT + "\\s*(?:::|as)\\s*(?:date|time)|(?:[<>]=?|date|timestamp(?:tz)?)\\s*" + MOMENT);
    private static final Set<String> CLOCKS =
            Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

    /** The server's own stable functions depend on settings, which the session fixes, unless they read the clock. */
    private static final String UNSTEADY_FUNCTIONS = """
         SELECT proname::text FROM pg_proc WHERE proname = ANY (?::text[]) AND (provolatile = 'v' OR provolatile = 's' AND (
           pronamespace <> 'pg_catalog'::regnamespace OR proname IN ('now', 'transaction_timestamp', 'statement_timestamp', 'age')))
         LIMIT 1""";

    private WhereCheck() {}

    /** Returns the fault and its cure, for a condition that the server has accepted. */
    static Optional<String> faultOf(Connection connection, TableShape table, String where) throws SQLException {
        Set<String> words = new HashSet<>();
        Set<String> calls = new HashSet<>();
        TOKEN.matcher(where).results().filter(token -> token.group(1) != null).forEach(token -> {
            String word = token.group(1).startsWith("\"")
                    ? token.group(1)
                    : token.group(1).toLowerCase(Locale.ROOT);
            words.add(word);
            if (token.group(2) != null) {
                calls.add(word.replace("\"", ""));
            }
        });
        if (!Collections.disjoint(words, CLOCKS) || CAST_MOMENT.matcher(where).find()) {
            return Optional.of(
                    "reads the clock, and no change is sent when time passes; compare with the time in your queries instead");
        }
        if ((words.contains("select") || words.contains("table")) && readsATable(connection, table, where)) {
            return Optional.of(
                    "reads a table, whose changes would go unnoticed; include that table, and leave rows out in the view's `map`");
        }
        return Jdbc.rows(
                        Jdbc.prepare(connection, UNSTEADY_FUNCTIONS, (Object) calls.toArray(String[]::new)),
                        row -> row.getString(1))
                .stream()
                .findFirst()
                .map(
                        name -> "calls " + name
                                + ", whose result can change while the row does not; test that in your queries instead, or if it is your function and cannot, declare it IMMUTABLE");
    }

    /** Plans the condition on a row that comes from no table. */
    private static boolean readsATable(Connection connection, TableShape table, String where) throws SQLException {
        String sql = "EXPLAIN (FORMAT JSON) SELECT (" + where + "\n) FROM (SELECT (NULL::" + table.sql()
                + ").* OFFSET 0) " + SqlNames.quote(table.name());
        try (Statement statement = connection.createStatement();
                ResultSet plan = statement.executeQuery(sql)) {
            return plan.next() && plan.getString(1).contains("\"Relation Name\"");
        }
    }
}
