package dev.millrace.internal.plan;

import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Rows;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a join, on the member that was asked. It holds a page of each source at a time, so its memory does not depend on
 * their sizes, and each page takes whichever way is open.
 */
final class JoinRun {
    private static final int SMALLEST_PAGE = 32;

    private final JoinPlan plan;
    private final Tally<Rows> tally;
    private final List<JoinPages> pages;
    private final List<JoinStep> steps = new ArrayList<>();

    private JoinRun(JoinPlan plan, List<JoinSource> sources) {
        this.plan = plan;
        this.tally = plan.rows().tally();
        this.pages = sources.stream().map(JoinPages::new).toList();
        Schema schema = plan.rows().schema();
        for (int i = plan.joins().size() - 1; i >= 0; i--) {
            Consumer<JoinedRow> next = steps.isEmpty() ? row -> tally.add(row.read(schema)) : steps.get(0)::add;
            steps.add(0, new JoinStep(plan.joins().get(i), schema, pages.get(i + 1), next));
        }
    }

    /**
     * Tries to get a short result from the first documents in its order. A write can move a document between two pages in the order
     * of a field, so one page must do; otherwise all documents are read, in order of key.
     */
    static Rows run(JoinPlan plan, List<JoinSource> sources) {
        int needed = plan.rows().rowsNeeded();
        if (plan.triesFirstPage()) {
            for (int size : new TreeSet<>(
                    List.of(Math.min(Math.max(2 * needed, SMALLEST_PAGE), Limits.PAGE_ITEMS), Limits.PAGE_ITEMS))) {
                var run = new JoinRun(plan, sources);
                boolean isWhole = run.joinPage(source -> source.page(plan.firstPage(true, size, null))) == null;
                Rows rows = run.result();
                if (isWhole || rows.rows().size() == plan.rows().limit()) {
                    return rows;
                }
            }
        }
        var run = new JoinRun(plan, sources);
        var pager = sources.get(0).pages(after -> plan.firstPage(false, Limits.PAGE_ITEMS, after));
        String cursor = null;
        do {
            String after = cursor;
            cursor = run.joinPage(source -> pager.apply(after));
        } while (cursor != null);
        return run.result();
    }

    private @Nullable String joinPage(Function<JoinSource, Documents<Json>> fetch) {
        return pages.get(0).read(fetch, page -> {
            page.documents().forEach(document -> steps.get(0).add(JoinedRow.of(plan.firstQualifier(), document)));
            steps.forEach(JoinStep::flush);
        });
    }

    private Rows result() {
        return tally.result()
                .withProblems(pages.stream().mapToLong(JoinPages::problems).sum());
    }
}
