package dev.millrace.acceptance.format;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.FDB;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.directory.DirectoryLayer;
import com.apple.foundationdb.subspace.Subspace;
import dev.millrace.acceptance.Site;
import dev.millrace.log.Event;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** A log's keys below its directory, each with its value on one line, in hexadecimal. */
final class FoundationDbDump {
    private static final HexFormat HEX = HexFormat.of();
    private static final int API_VERSION = 730;

    private FoundationDbDump() {}

    /** Numbers the events' commits from 1, so that any cluster's own commits come after them. */
    static String dump(Site site, List<Event> events) {
        String dump = inDirectory(
                site,
                (transaction, directory) -> transaction.getRange(directory.range()).asList().join().stream()
                        .map(pair -> HEX.formatHex(pair.getKey(), directory.getKey().length, pair.getKey().length) + "="
                                + HEX.formatHex(pair.getValue()) + "\n")
                        .collect(Collectors.joining()));
        for (int i = 0; i < events.size(); i++) {
            dump = dump.replace(HEX.toHexDigits(events.get(i).position().major()), HEX.toHexDigits(i + 1L));
        }
        return dump;
    }

    static void load(Site site, String dump) {
        inDirectory(site, (transaction, directory) -> {
            dump.lines()
                    .map(line -> line.split("=", -1))
                    .forEach(pair -> transaction.set(
                            HEX.parseHex(HEX.formatHex(directory.getKey()) + pair[0]), HEX.parseHex(pair[1])));
            return null;
        });
    }

    private static <T> T inDirectory(Site site, BiFunction<Transaction, Subspace, T> work) {
        try (Database database =
                FDB.selectAPIVersion(API_VERSION).open(site.log().split(":", 2)[1])) {
            return database.run(transaction -> work.apply(
                    transaction,
                    DirectoryLayer.getDefault()
                            .createOrOpen(transaction, List.of(site.name()))
                            .join()));
        }
    }
}
