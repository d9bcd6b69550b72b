package dev.millrace.internal.event;

import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A log that writes the application's records with an instance's own Jackson modules. */
public abstract class MappedLog implements Log {
    protected final EventMapping mapping;

    protected MappedLog(EventMapping mapping) {
        this.mapping = mapping;
    }

    @Override
    public final Appended append(String stream, Expected expected, Object... events) {
        return appendAll(List.of(mapping.append(stream, expected, events)))
                .results()
                .get(0);
    }

    @Override
    public final CompletableFuture<Appended> appendAsync(String stream, Expected expected, Object... events) {
        return appendAllAsync(List.of(mapping.append(stream, expected, events)))
                .thenApply(all -> all.results().get(0));
    }

    @Override
    public final Appended appendIf(AppendCondition condition, String stream, Object... events) {
        return appendAll(List.of(mapping.append(stream, Expected.any(), events)), List.of(condition))
                .results()
                .get(0);
    }
}
