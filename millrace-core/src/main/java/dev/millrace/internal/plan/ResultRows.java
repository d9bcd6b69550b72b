package dev.millrace.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.term.Term;
import dev.millrace.json.Json;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Keeps a statement's first rows in order, and makes its result of them. */
final class ResultRows {
    private final SelectPlan plan;
    private final TopN<List<Object>, List<Object>> rows;

    ResultRows(SelectPlan plan) {
        this.plan = plan;
        this.rows = new TopN<>(
                SelectPlan.comparator(plan.totalOrder()),
                plan.rowsNeeded(),
                SelectPlan.MEMORY_BYTES,
                (sortValues, cells) -> ValueOrder.weight(sortValues) + ValueOrder.weight(cells),
                (sortValues, cells) -> Footprint.of(sortValues) + Footprint.of(cells));
    }

    /** Adds a row with one sort value for each key of the plan's total order. Its cells are computed if it is kept. */
    boolean add(List<Object> sortValues, Supplier<List<Object>> cells) {
        return rows.offer(sortValues, cells);
    }

    boolean has(List<Object> sortValues) {
        return rows.entries().containsKey(sortValues);
    }

    byte[] encode() {
        return rows.encode(ValueWriter::value, ValueWriter::value);
    }

    void merge(byte[] encoded) {
        rows.merge(encoded, ValueReader::values, ValueReader::values);
    }

    Rows result() {
        Collection<List<Object>> kept = rows.entries().values();
        if (kept.size() - plan.offset() > Limits.SQL_ROWS || (rows.isTruncated() && kept.size() < plan.rowsNeeded())) {
            throw QueryErrors.invalid(
                    "the result has over 100,000 rows, or with those that OFFSET skips over 128 MiB; narrow it with WHERE or LIMIT, or page through the documents with a cursor");
        }
        rows.keepAlone();
        return new Rows(
                plan.columns(),
                kept.stream().skip(plan.offset()).map(this::finished).toList(),
                0);
    }

    private List<Object> finished(List<Object> cells) {
        for (int i = 0; i < cells.size(); i++) {
            if (plan.outputs().get(i) instanceof Term.Property && cells.get(i) instanceof String json) {
                cells.set(i, valueOf(Json.trusted(json.getBytes(UTF_8))));
            }
        }
        return Collections.unmodifiableList(cells);
    }

    private static Object valueOf(Json json) {
        return switch (json.bytes()[0]) {
            case '"' -> json.as(String.class);
            case 't', 'f' -> json.as(Boolean.class);
            case '{', '[' -> json;
            default -> Objects.<Object>requireNonNullElse(Scalars.number(json.toString()), json);
        };
    }
}
