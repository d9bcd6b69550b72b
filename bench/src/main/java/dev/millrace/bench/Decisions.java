package dev.millrace.bench;

import dev.millrace.Millrace;
import dev.millrace.backend.Backend;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.Matches;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Range;
import java.util.stream.IntStream;

/** Reads by tag, and appends on the condition that nothing has followed them. */
final class Decisions {

    private static final int WRITERS = 64;
    private static final int TAG_EVENTS = 10;

    private int trial;

    private Decisions() {}

    static void run(Run run) throws Exception {
        var decisions = new Decisions();
        try (var database = new Database()) {
            try (Millrace millrace = run.millrace().log(database.address()).start()) {
                run.compare(
                        "decide-postgres-64",
                        "events/s",
                        () -> decisions.byTag(run, millrace.log()),
                        () -> decisions.byStream(run, millrace.log()));
            }
            // Both embedded logs must outgrow RocksDB's caches, or memory would be compared with files.
            growth(run, "growth-tag", Backend.EMBEDDED, run.size(2_000, 50_000));
            growth(run, "growth-tag-postgres", database.address(), run.size(2_000, 5_000));
        }
    }

    private double byTag(Run run, Log log) throws Exception {
        trial++;
        return run.rate(WRITERS, (writer, number) -> {
            String order = order(writer, number);
            Matches read = log.query(Criteria.tag(order));
            Run.check(read.events().size(), Orders.versionOf(number), "events with the tag");
            log.appendIf(
                    AppendCondition.noMatch(Criteria.tag(order), read.head()),
                    order,
                    NewEvent.of("Paid", Orders.body(number)).withTags(order));
        });
    }

    private double byStream(Run run, Log log) throws Exception {
        trial++;
        return run.rate(WRITERS, (writer, number) -> {
            String order = order(writer, number);
            Run.check(
                    log.read(order, Range.forward()).events().size(), Orders.versionOf(number), "events of the stream");
            log.append(order, Orders.expectedOf(number), NewEvent.of("Paid", Orders.body(number)));
        });
    }

    private String order(int writer, long number) {
        return "order-" + trial + "." + writer + "." + Orders.streamOf(number);
    }

    private static void growth(Run run, String row, String address, int few) throws Exception {
        if (!run.wants(row)) {
            return;
        }

        try (Millrace large = filled(run.millrace().log(address), 10 * few);
                Millrace small = filled(run.millrace().log(address), few)) {
            run.compare(row, "\u00b5s", () -> readMicros(large.log(), 10 * few), () -> readMicros(small.log(), few));
        }
    }

    /** A tag's events lie as far apart as they can. */
    private static Millrace filled(Millrace.Builder builder, int tags) {
        Millrace millrace = builder.start();
        for (int from = 0; from < tags * TAG_EVENTS; from += 1_000) {
            millrace.log()
                    .append(
                            "orders",
                            Expected.any(),
                            IntStream.range(from, from + 1_000)
                                    .mapToObj(n ->
                                            NewEvent.of("Paid", Orders.body(n)).withTags("order:" + n % tags))
                                    .toList());
        }
        return millrace;
    }

    private static double readMicros(Log log, int tags) throws Exception {
        int reads = 2_000;
        return 1e6
                / reads
                * Run.seconds(() -> {
                    for (int n = 0; n < reads; n++) {
                        Run.check(
                                log.query(Criteria.tag("order:" + n * (tags / reads)))
                                        .events()
                                        .size(),
                                TAG_EVENTS,
                                "events with the tag");
                    }
                });
    }
}
