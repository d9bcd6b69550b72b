package dev.millrace.acceptance.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.FDB;
import com.apple.foundationdb.Transaction;
import com.apple.foundationdb.directory.DirectoryLayer;
import com.apple.foundationdb.subspace.Subspace;
import dev.millrace.acceptance.Site;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A log's keys below its directory, each with its value on one line, in hexadecimal. */
final class FoundationDbDump {
    private static final HexFormat HEX = HexFormat.of();
    private static final int API_VERSION = 730;
    private static final Pattern VERSION = Pattern.compile("(?=(000[0-9a-f]{13}))");

    /** About a minute. */
    private static final long RECENT_VERSIONS = 60_000_000;

    private FoundationDbDump() {}

    /** Numbers the commits from 1, wherever they are named, so that any cluster's own commits come after them. */
    static String dump(Site site) {
        long now = inDirectory(
                site, (transaction, directory) -> transaction.getReadVersion().join());
        String dump = inDirectory(
                site,
                (transaction, directory) -> transaction.getRange(directory.range()).asList().join().stream()
                        .map(pair -> HEX.formatHex(pair.getKey(), directory.getKey().length, pair.getKey().length) + "="
                                + HEX.formatHex(pair.getValue()) + "\n")
                        .collect(Collectors.joining()));
        long number = 0;
        for (long commit : commitsIn(dump, now)) {
            String before = HEX.toHexDigits(commit);
            String after = HEX.toHexDigits(++number);
            dump = dump.replace(before, after).replace(asText(before), asText(after));
        }
        return dump;
    }

    /** Finds the recent commit versions, as bytes or as text. */
    private static SortedSet<Long> commitsIn(String dump, long now) {
        String text = new String(HEX.parseHex(dump.replaceAll("[=\n]", "")), ISO_8859_1);
        return Stream.of(dump, text)
                .flatMap(each -> VERSION.matcher(each).results())
                .map(found -> HexFormat.fromHexDigitsToLong(found.group(1)))
                .filter(version -> version <= now && version > now - RECENT_VERSIONS)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String asText(String digits) {
        return HEX.formatHex(digits.getBytes(ISO_8859_1));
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
