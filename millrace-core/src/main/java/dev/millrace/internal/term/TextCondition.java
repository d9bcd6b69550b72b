package dev.millrace.internal.term;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.search.SearchText;
import dev.millrace.view.SearchOptions;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;

/** SQL's {@code match}: holds for the documents that a search in the mode {@code all} finds. */
public record TextCondition(SearchOptions options, String text) implements Condition.Computed {
    /** It reads the document itself. */
    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public Predicate<QueryRow> matcher(Schema schema) {
        Predicate<QueryRow> search = SearchText.matcher(schema, options, text);
        // It is about the whole document, so all the combinations of one share its answer.
        var latest = new IdentityHashMap<QueryRow, Boolean>(1);
        return row -> {
            if (!(row instanceof UnnestedRow part)) {
                return search.test(row);
            }
            if (!latest.containsKey(part.whole())) {
                latest.clear();
            }
            return latest.computeIfAbsent(part.whole(), search::test);
        };
    }
}
