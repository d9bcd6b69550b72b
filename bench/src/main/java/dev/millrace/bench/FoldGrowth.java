package dev.millrace.bench;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.view.View;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CPU for ten times the keys of one event, and for ten times the events of a document that keeps them all. */
final class FoldGrowth {
    private static final int SMALL = 1_000;
    private static final int LARGE = 10 * SMALL;

    /** An event for many keys. */
    public record Sent(List<String> to, long amount) {}

    /** An event that is kept. */
    public record Added(String sku) {}

    /** What a recipient has got. */
    public record Inbox(long total) {}

    /** A document that grows. */
    public record Cart(List<String> items, long total) {}

    private FoldGrowth() {}

    static void run(Run run) throws Exception {
        View<?> keysInJq = jq(Map.of("key", ".data.to[]", "fold", ".total += $event.data.amount"));
        View<?> keysInJava = View.of("grown", Inbox.class)
                .keys(event -> event.data(Sent.class).to())
                .on(Sent.class, (inbox, sent) -> new Inbox((inbox == null ? 0 : inbox.total) + sent.amount));
        View<?> arrayInJq = jq(Map.of("fold", ".items += [$event.data.sku] | .total += 1"));
        View<?> arrayInJava = View.of("grown", Cart.class).on(Added.class, (cart, added) -> {
            List<String> items = Stream.concat(
                            cart == null ? Stream.empty() : cart.items.stream(), Stream.of(added.sku))
                    .toList();
            return new Cart(items, items.size());
        });
        compare(run, "growth-keys", keysInJq, 10, FoldGrowth::toManyKeys);
        compare(run, "growth-keys-java", keysInJava, 10, FoldGrowth::toManyKeys);
        compare(run, "growth-array", arrayInJq, 10, FoldGrowth::toOneKey);
        compare(run, "growth-array-java", arrayInJava, 1, FoldGrowth::toOneKey);
    }

    private static View<Json> jq(Map<String, String> definition) {
        return new ViewDefinitions().compile("grown", Json.of(definition));
    }

    private static List<Object> toManyKeys(int size) {
        String prefix = Run.freshName();
        return List.of(new Sent(
                IntStream.range(0, size)
                        .mapToObj(number -> prefix + "-" + number)
                        .toList(),
                1));
    }

    private static List<Object> toOneKey(int size) {
        return IntStream.range(0, size)
                .<Object>mapToObj(number -> new Added("item-" + number))
                .toList();
    }

    private static void compare(Run run, String row, View<?> view, int rounds, IntFunction<List<Object>> events)
            throws Exception {
        View<?> counted = view.field(Field.number("total"));
        run.compare(
                row,
                "ms of CPU",
                () -> cpuMillis(run, counted, rounds, LARGE, events),
                () -> cpuMillis(run, counted, rounds, SMALL, events));
    }

    /** Returns the process's mean CPU time for a round, from its appends until they are folded. Each round has new keys. */
    private static double cpuMillis(Run run, View<?> view, int rounds, int size, IntFunction<List<Object>> events)
            throws Exception {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        try (Millrace millrace = run.millrace().view(view).start()) {
            awaitFolded(millrace);
            long began = system.getProcessCpuTime();
            for (int round = 0; round < rounds; round++) {
                List<Object> all = events.apply(size);
                String stream = Run.freshName();
                Orders.fill(millrace.log(), all.size(), number -> Append.of(stream, Expected.any(), all.get(number)));
                awaitFolded(millrace);
            }
            long spent = system.getProcessCpuTime() - began;
            Object sum = millrace.sql("SELECT sum(total) FROM grown", List.of(), Run.HEAD)
                    .rows()
                    .get(0)
                    .get(0);
            Run.check(((BigDecimal) requireNonNull(sum)).longValueExact(), (long) rounds * size, "the sum");
            return spent / 1e6 / rounds;
        }
    }

    private static void awaitFolded(Millrace millrace) {
        millrace.view("grown").after(Run.HEAD).get("none");
    }
}
