package dev.millrace.internal.plan;

import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A view or collection as one run of a join reads it. For one thread. */
public interface JoinSource {
    /** Thrown when another generation of a view has gone live, so that the run begins again. */
    final class SwitchedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Schema schema();

    default SearchOptions search() {
        return SearchOptions.DEFAULT;
    }

    Documents<Json> page(QueryPlan<Documents<Json>> plan);

    /** Says which way a plan would take. */
    String explain(QueryPlan<?> plan);

    /**
     * Returns what gives all documents that pass a filter, in any order, a page for each cursor.
     *
     * @param plans gives the plan of the page after a cursor, in order of key
     */
    default Function<@Nullable String, Documents<Json>> pages(
            Function<@Nullable String, QueryPlan<Documents<Json>>> plans) {
        return cursor -> page(plans.apply(cursor));
    }

    /** Returns the documents of some sorted keys, in that order. If the page has a cursor, it ends before the last key. */
    default Documents<Json> find(List<String> keys) {
        return page(QueryPlans.page(
                schema(), Query.where(Field.KEY + " IN (?)", keys).limit(keys.size())));
    }
}
