package dev.millrace.internal.view.read;

import dev.millrace.internal.plan.JoinSource;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.After;
import dev.millrace.view.SearchOptions;

/** A view's live generation, as one run of a join reads it. */
public final class JoinedView implements JoinSource {
    private final ReadRouter reads;
    private final String view;
    private final Generation generation;
    private After freshness;

    public JoinedView(ReadRouter reads, String view, After freshness) {
        this.reads = reads;
        this.view = view;
        this.generation = reads.entry(view).requireLive();
        this.freshness = freshness;
    }

    @Override
    public Schema schema() {
        return generation.outline().schema();
    }

    @Override
    public SearchOptions search() {
        return generation.indexDefinition().options();
    }

    @Override
    public Documents<Json> page(QueryPlan<Documents<Json>> plan) {

        GridMap.Answer<Documents<Json>> answer = reader().run(tried -> {
                    checkIsOwn(tried);
                    return plan;
                })
                .json();
        checkIsOwn(reads.entry(view).requireLive());
        if (freshness.position() == null) {
            // Or each later page would wait for a later head.
            freshness = new After(reads.services().log().head(), freshness.patience());
        }
        return answer.result().withProblems(answer.problems());
    }

    @Override
    public String explain(QueryPlan<?> plan) {
        return reader().access(generation.outline().name(), generation, plan);
    }

    private RoutedReader<Json> reader() {
        return new RoutedReader<>(reads, view, ReaderType.JSON, freshness);
    }

    private void checkIsOwn(Generation other) {
        if (other.number() != generation.number()) {
            throw new SwitchedException();
        }
    }
}
