package dev.millrace.internal.plan;

import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.term.PropertyPath;
import dev.millrace.internal.term.RowMemory;
import dev.millrace.internal.term.TermReader;
import dev.millrace.internal.term.UnnestedRow;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One {@code JOIN} at work. It gathers rows until it has a batch, looks their keys up, and passes the joined rows on. */
final class JoinStep {
    private static final int BATCH_ROWS = 4 * Limits.PAGE_ITEMS;
    private static final int BYTES_A_STEP = 64;

    private final ReadScope scope = ReadScope.current();
    private final RowMemory keysMemory = new RowMemory();
    private final JoinPlan.Join join;
    private final Schema keySchema;
    private final List<String> paths;
    private final TermReader keys;
    private final Predicate<JoinedRow> on;
    private final JoinPages pages;
    private final Consumer<JoinedRow> next;
    private final TreeMap<String, List<JoinedRow>> waiting = new TreeMap<>(ValueOrder::compare);
    private int rows;
    private long bytes;
    private int parts;
    private int matches;

    JoinStep(JoinPlan.Join join, Schema schema, JoinPages pages, Consumer<JoinedRow> next) {
        this.join = join;
        this.keySchema = new Schema(join.key().fields().stream()
                .filter(field -> !field.equals(Schema.KEY))
                .toList());
        this.paths = Stream.concat(keySchema.fields().stream().map(Field::name), join.arrays().stream())
                .toList();
        this.keys = new TermReader(keySchema, join.key());
        Predicate<QueryRow> matcher = Conditions.matcher(schema, join.on());
        this.on = row -> join.on().equals(Condition.ALWAYS) || matcher.test(row.read(schema));
        this.pages = pages;
        this.next = next;
    }

    /** Takes a row, which becomes one for each element if its key lies in an array. */
    void add(JoinedRow row) {
        parts = 0;
        unnest(row.document(), paths, document -> lookUp(row, document));
    }

    /** Passes on all that waits. */
    void flush() {
        while (!waiting.isEmpty()) {
            List<String> asked = List.copyOf(waiting.keySet());
            pages.find(asked, page -> {
                for (Keyed<Json> found : page.documents()) {
                    take(found.key()).forEach(row -> pair(row, found));
                }
                String last = page.cursor() == null
                        ? asked.get(asked.size() - 1)
                        : page.documents().get(page.documents().size() - 1).key();
                List.copyOf(waiting.headMap(last, true).keySet())
                        .forEach(missing -> take(missing).forEach(this::passAlone));
            });
        }
    }

    private void unnest(Json document, List<String> at, Consumer<Json> receiver) {
        scope.worked(1 + document.size() / BYTES_A_STEP);
        if (at.isEmpty()) {
            receiver.accept(document);
        } else {
            PropertyPath.unnest(document, at.get(0), part -> unnest(part, at.subList(1, at.size()), receiver));
        }
    }

    private void lookUp(JoinedRow row, Json document) {
        List<Object> values = keys.values(QueryRow.of(keySchema, row.id(), document), keysMemory);
        keysMemory.release();
        if (values.isEmpty()) {
            passAlone(part(row, document));
        }
        for (Object value : values) {
            String key = value instanceof BigDecimal number
                    ? Scalars.canonical(number).toPlainString()
                    : value.toString();
            if (key.length() > Limits.ID_BYTES) {
                passAlone(part(row, document));
            } else {
                enqueue(key, part(row, document));
            }
        }
    }

    private JoinedRow part(JoinedRow row, Json document) {
        return row.part(counted(parts++), document);
    }

    private static int counted(int part) {
        if (part == UnnestedRow.COMBINATIONS) {
            throw UnnestedRow.tooManyCombinations();
        }
        return part;
    }

    private void enqueue(String key, JoinedRow row) {
        waiting.computeIfAbsent(key, first -> new ArrayList<>()).add(row);
        rows++;
        bytes += weight(key, row);
        scope.memory().add(weight(key, row));
        if (waiting.size() == Limits.PAGE_ITEMS || rows == BATCH_ROWS || bytes >= ReadMemory.BATCH_BYTES) {
            flush();
        }
    }

    private List<JoinedRow> take(String key) {
        List<JoinedRow> taken = Objects.requireNonNullElse(waiting.remove(key), List.of());
        long freed = taken.stream().mapToLong(row -> weight(key, row)).sum();
        rows -= taken.size();
        bytes -= freed;
        scope.memory().add(-freed);
        return taken;
    }

    private void pair(JoinedRow row, Keyed<Json> found) {
        JoinedRow joined = row.with(join.qualifier(), found);
        matches = 0;
        unnest(joined.document(), join.arrays(), document -> {
            JoinedRow part = join.arrays().isEmpty() ? joined : joined.part(counted(matches), document);
            if (on.test(part)) {
                matches++;
                next.accept(part);
            }
        });
        if (matches == 0) {
            passAlone(row);
        }
    }

    private void passAlone(JoinedRow row) {
        if (join.isLeft()) {
            next.accept(row);
        }
    }

    private static long weight(String key, JoinedRow row) {
        return Footprint.ENTRY_BYTES
                + Footprint.of(key)
                + Footprint.of(row.id())
                + row.document().size();
    }
}
