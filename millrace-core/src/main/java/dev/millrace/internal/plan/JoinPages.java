package dev.millrace.internal.plan;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads pages of one source of a join. A page counts against the read's memory while it is used, and its use against the time limit. */
final class JoinPages {
    private final ReadScope scope = ReadScope.current();
    private final JoinSource source;
    private long problems;

    JoinPages(JoinSource source) {
        this.source = source;
    }

    /** Returns how many of the source's keys have a problem, as far as its pages have said. */
    long problems() {
        return problems;
    }

    void find(List<String> keys, Consumer<Documents<Json>> use) {
        read(from -> from.find(keys), use);
    }

    /** Returns the page's cursor. */
    @Nullable
    String read(Function<JoinSource, Documents<Json>> fetch, Consumer<Documents<Json>> use) {
        scope.check();
        Documents<Json> page = scope.part(() -> fetch.apply(source));
        problems = Math.max(problems, page.problems());
        long bytes = page.documents().stream()
                .mapToLong(each -> Footprint.ENTRY_BYTES + each.document().size())
                .sum();
        scope.memory().add(bytes);
        boolean started = scope.clock().start();
        try {
            use.accept(page);
        } finally {
            scope.clock().stop(started);
        }
        scope.memory().add(-bytes);
        return page.cursor();
    }
}
