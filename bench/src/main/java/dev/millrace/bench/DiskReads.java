package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Cache;
import dev.millrace.query.Query;
import dev.millrace.view.View;
import dev.millrace.view.ViewReader;
import java.util.concurrent.ThreadLocalRandom;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteOptions;

/** Reads by key from the embedded store, beside a RocksDB that holds the same JSON and nothing else. */
final class DiskReads {
    private static final View<Json> USERS =
            View.of("users", Json.class).latest().cache(Cache.NONE);

    private DiskReads() {}

    private interface Read {
        boolean finds(String key) throws Exception;
    }

    static void run(Run run) throws Exception {
        int documents = run.size(200_000, 1_000_000);
        RocksDB.loadLibrary();
        try (Millrace millrace = run.millrace().view(USERS).start();
                var cache = new LRUCache(64L << 20);
                var filter = new BloomFilter();
                var options = new Options();
                var unsynced = new WriteOptions();
                RocksDB bare = RocksDB.open(
                        options.setCreateIfMissing(true)
                                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                                .setTableFormatConfig(new BlockBasedTableConfig()
                                        .setBlockCache(cache)
                                        .setFilterPolicy(filter)),
                        run.freshDirectory().toString())) {
            Orders.fill(
                    millrace.log(), documents, number -> Append.of(key(number), Expected.any(), Orders.paid(number)));
            ViewReader<Json> users = millrace.view(USERS);
            users.after(Run.HEAD).query(Query.all().limit(1));
            for (int number = 0; number < documents; number++) {
                bare.put(
                        unsynced,
                        key(number).getBytes(UTF_8),
                        Json.of(Orders.paid(number)).bytes());
            }
            bare.compactRange();
            run.compare(
                    "disk-get",
                    "µs",
                    () -> micros(run, documents, key -> users.get(key).isPresent()),
                    () -> micros(run, documents, key -> bare.get(key.getBytes(UTF_8)) != null));
        }
    }

    private static double micros(Run run, int documents, Read read) throws Exception {
        return 1e6
                / run.rate(
                        1,
                        (reader, count) -> Run.check(
                                read.finds(key(ThreadLocalRandom.current().nextInt(documents))) ? 1 : 0,
                                1,
                                "documents found"));
    }

    private static String key(int number) {
        return "user-" + number;
    }
}
