package dev.millrace.internal.collection;

import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.document.Document;
import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.JoinSource;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Keyed;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.DocumentRow;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A collection as one run of a join reads it. Outside the grid each query would scan the store, so there it reads the store itself. */
final class JoinedCollection implements JoinSource {
    private final CollectionReader reader;
    private final String name;
    private final boolean isInGrid;

    JoinedCollection(CollectionReader reader, String name) {
        this.reader = reader;
        this.name = name;
        this.isInGrid = reader.isInGrid();
    }

    @Override
    public Schema schema() {
        return reader.schema();
    }

    @Override
    public Documents<Json> page(QueryPlan<Documents<Json>> plan) {
        GridMap.Answer<Documents<Json>> answer = reader.run(plan);
        return answer.result().withProblems(answer.problems());
    }

    @Override
    public String explain(QueryPlan<?> plan) {
        return reader.access(name, plan);
    }

    @Override
    public Function<@Nullable String, Documents<Json>> pages(
            Function<@Nullable String, QueryPlan<Documents<Json>>> plans) {
        if (isInGrid) {
            return JoinSource.super.pages(plans);
        }
        Predicate<QueryRow> matcher =
                Conditions.matcher(schema(), plans.apply(null).where());
        var problems = new AtomicLong();
        return cursor -> {
            Entries<Json> page = reader.scan(cursor, Limits.PAGE_ITEMS);
            var documents = new LinkedHashMap<String, Keyed<Json>>();
            for (Entry<Json> entry : page.entries()) {
                var row = new DocumentRow(entry.key(), schema().read(entry.document()), entry.document());
                problems.addAndGet(Census.hasProblem(Document.State.PRESENT, row.fields()) ? 1 : 0);
                if (matcher.test(row)) {
                    documents.putIfAbsent(entry.key(), new Keyed<>(entry.key(), entry.document()));
                }
            }
            return new Documents<>(List.copyOf(documents.values()), page.cursor(), problems.get());
        };
    }

    @Override
    public Documents<Json> find(List<String> keys) {
        if (isInGrid) {
            return JoinSource.super.find(keys);
        }
        var found = new ArrayList<Keyed<Json>>();
        long bytes = 0;
        for (String key : keys) {
            if (bytes >= ReadMemory.BATCH_BYTES) {
                return new Documents<>(found, key, 0);
            }
            ReadScope.current().check();
            Optional<Entry<Json>> entry = Names.isId(key) ? reader.get(key, false) : Optional.empty();
            if (entry.isPresent()) {
                found.add(new Keyed<>(key, entry.get().document()));
                bytes += entry.get().document().size();
            }
        }
        return new Documents<>(found, null, 0);
    }
}
