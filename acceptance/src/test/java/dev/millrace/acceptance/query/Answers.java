package dev.millrace.acceptance.query;

import dev.millrace.Millrace;
import dev.millrace.index.Hits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.view.After;
import dev.millrace.view.ViewReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Whole answers at the log's head. */
final class Answers {
    private static final After CAUGHT_UP = After.HEAD.waitingUpTo(Duration.ofMinutes(2));

    private Answers() {}

    static ViewReader<Json> reader(Millrace millrace, String view) {
        return millrace.view(view).after(CAUGHT_UP);
    }

    static Rows sql(Millrace millrace, String statement, List<Object> parameters) {
        return millrace.sql(statement, parameters, CAUGHT_UP);
    }

    /** Returns the keys on all pages of a query. */
    static List<String> queried(Millrace millrace, String view, Query query) {
        Documents<Json> page = reader(millrace, view).query(query);
        var keys = new ArrayList<>(page.documents().stream().map(Keyed::key).toList());
        if (page.cursor() != null) {
            keys.addAll(queried(millrace, view, query.cursor(page.cursor())));
        }
        return keys;
    }

    /** Returns the keys on all pages of a search for no words. */
    static List<String> searched(Millrace millrace, String view, Query query) {
        Hits<Json> page = reader(millrace, view).search("", query);
        var keys = new ArrayList<>(page.hits().stream().map(Hits.Hit::key).toList());
        if (page.cursor() != null) {
            keys.addAll(searched(millrace, view, query.cursor(page.cursor())));
        }
        return keys;
    }
}
