package dev.millrace.bench;

import com.apple.foundationdb.FDB;
import com.apple.foundationdb.MutationType;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.Tuple;
import com.apple.foundationdb.tuple.Versionstamp;
import dev.millrace.Millrace;
import dev.millrace.log.NewEvent;
import java.util.concurrent.atomic.AtomicInteger;

/** The log on FoundationDB beside the bare client, which writes an event's three keys in a transaction and checks nothing. */
final class FoundationDbAppends {
    private static final int WRITERS = 64;
    private static final int API_VERSION = 730;

    private FoundationDbAppends() {}

    static void run(Run run) throws Exception {
        String address = System.getenv("MILLRACE_TEST_FOUNDATIONDB");
        if (address == null) {
            System.err.println("Skipped append-foundationdb-64: MILLRACE_TEST_FOUNDATIONDB is not set");
            return;
        }
        var trials = new AtomicInteger();
        try (Millrace millrace = run.millrace().log(address).start();
                var database = FDB.selectAPIVersion(API_VERSION).open(address.substring(address.indexOf(':') + 1))) {
            var space = new Subspace(Tuple.from(Run.freshName()));
            run.compare(
                    "append-foundationdb-64",
                    "events/s",
                    () -> {
                        int trial = trials.incrementAndGet();
                        return run.rate(
                                WRITERS,
                                (writer, number) -> millrace.log()
                                        .append(
                                                stream(trial, writer, number),
                                                Orders.expectedOf(number),
                                                NewEvent.of("Paid", Orders.body(number))));
                    },
                    () -> run.rate(
                            WRITERS,
                            (writer, number) -> database.run(transaction -> {
                                String stream = stream(trials.get(), writer, number);
                                byte[] pointer =
                                        Tuple.from(Versionstamp.incomplete()).packWithVersionstamp();
                                transaction.mutate(
                                        MutationType.SET_VERSIONSTAMPED_KEY,
                                        space.packWithVersionstamp(Tuple.from(0, Versionstamp.incomplete())),
                                        Orders.body(number).bytes());
                                transaction.mutate(
                                        MutationType.SET_VERSIONSTAMPED_VALUE,
                                        space.pack(Tuple.from(1, stream, Orders.versionOf(number))),
                                        pointer);
                                transaction.mutate(
                                        MutationType.SET_VERSIONSTAMPED_VALUE,
                                        space.pack(Tuple.from(2, stream, Orders.reference(number))),
                                        pointer);
                                return number;
                            })));
        }
    }

    private static String stream(int trial, int writer, long number) {
        return "order-" + trial + "." + writer + "." + Orders.streamOf(number);
    }
}
