package dev.millrace.bench;

import dev.millrace.Millrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.view.ViewControl;
import java.util.stream.IntStream;

/** A view built anew from a log in PostgreSQL into documents in PostgreSQL, beside Axon. */
final class Rebuilds {
    private Rebuilds() {}

    static void run(Run run) throws Exception {
        int events = run.size(200_000, 1_000_000);
        int streams = events / Orders.EVENTS_A_STREAM;
        try (var database = new Database();
                var axon = new Axon(8);
                Millrace millrace = run.millrace()
                        .log(database.address())
                        .documents(database.address())
                        .start()) {
            Orders.fill(millrace.log(), events, streams);
            for (int first = 0; first < events; first += Limits.APPEND_EVENTS) {
                axon.append(IntStream.range(first, first + Limits.APPEND_EVENTS)
                        .mapToObj(number -> Axon.event("order-" + number % streams, number / streams, number))
                        .toList());
            }
            millrace.apply(Orders.VIEW);
            Orders.totalPaid(millrace);
            run.compare(
                    "rebuild-postgres",
                    "events/s",
                    () -> {
                        double seconds = Orders.secondsToBuild(millrace, ViewControl::rebuild);
                        Run.check(Orders.totalPaid(millrace), events, "Millrace's sum");
                        return events / seconds;
                    },
                    () -> events / axon.secondsToRebuild(events));
        }
    }
}
