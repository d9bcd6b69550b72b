package dev.millrace.bench;

import com.hazelcast.config.Config;
import com.hazelcast.config.IndexType;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import com.hazelcast.query.Predicates;
import dev.millrace.Millrace;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The grid beside a plain Hazelcast map of the same JSON, each with an index on one field that is unique. */
final class Grids {
    private static final View<Json> USERS = View.of("users", Json.class)
            .latest()
            .field(Field.keyword("reference").indexed());
    private static final int WEIGHINGS = 3;

    private Grids() {}

    static void run(Run run) throws Exception {
        int documents = run.size(300_000, 2_000_000);
        HazelcastInstance hazelcast = Hazelcast.newHazelcastInstance(offline());
        try (Millrace millrace = run.millrace().view(USERS).start()) {
            IMap<String, HazelcastJsonValue> bare = hazelcast.getMap("users");
            bare.addIndex(IndexType.HASH, "reference");
            ViewReader<Json> users = millrace.view(USERS);
            List<Double> ours = bytesEach(documents, () -> {
                Orders.fill(
                        millrace.log(),
                        documents,
                        number -> Append.of(key(number), Expected.any(), Orders.paid(number)));
                users.after(Run.HEAD).get(key(0));
            });
            List<Double> theirs = bytesEach(documents, () -> {
                for (int first = 0; first < documents; first += Limits.APPEND_EVENTS) {
                    bare.setAll(IntStream.range(first, first + Limits.APPEND_EVENTS)
                            .boxed()
                            .collect(Collectors.toMap(
                                    Grids::key,
                                    number -> new HazelcastJsonValue(
                                            Json.of(Orders.paid(number)).toString()))));
                }
            });
            run.compare(
                    "grid-get",
                    "µs",
                    () -> micros(
                            run, documents, number -> users.get(key(number)).isPresent() ? 1 : 0),
                    () -> micros(run, documents, number -> bare.get(key(number)) != null ? 1 : 0));
            run.compare(
                    "grid-indexed",
                    "µs",
                    () -> micros(
                            run,
                            documents,
                            number -> users.query(Query.where("reference = ?", Orders.reference(number)))
                                    .documents()
                                    .size()),
                    () -> micros(
                            run,
                            documents,
                            number -> List.copyOf(bare.values(Predicates.equal("reference", Orders.reference(number))))
                                    .size()));
            run.report(new Result("grid-memory", "bytes", ours, theirs));
        } finally {
            hazelcast.shutdown();
        }
    }

    private static double micros(Run run, int documents, IntUnaryOperator read) throws Exception {
        return 1e6
                / run.rate(
                        1,
                        (reader, count) -> Run.check(
                                read.applyAsInt(ThreadLocalRandom.current().nextInt(documents)), 1, "documents found"));
    }

    private static List<Double> bytesEach(int documents, Run.Action fill) throws Exception {
        long before = liveHeap();
        fill.run();
        return Stream.generate(() -> (double) (liveHeap() - before) / documents)
                .limit(WEIGHINGS)
                .toList();
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static String key(int number) {
        return "user-" + number;
    }

    /** Returns Hazelcast's defaults, but for all that would reach beyond loopback, and with no backups to keep. */
    private static Config offline() {
        Config config = new Config()
                .setClusterName(Run.freshName())
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.logging.type", "slf4j");
        config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface("127.0.0.1");
        config.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
        config.getNetworkConfig().getJoin().getMulticastConfig().setEnabled(false);
        config.getMapConfig("users").setBackupCount(0);
        return config;
    }
}
