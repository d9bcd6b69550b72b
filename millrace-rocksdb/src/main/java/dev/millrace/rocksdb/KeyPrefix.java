package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** The keys of the document store that share a prefix: a letter for their kind, then names, each ended by a NUL. */
final class KeyPrefix {
    private static final byte[] NOTHING = {};

    private final byte[] prefix;

    private KeyPrefix(String prefix) {
        this.prefix = prefix.getBytes(UTF_8);
    }

    /** Keyed by the record's name. */
    static KeyPrefix catalog(String site) {
        return new KeyPrefix("c" + site + '\0');
    }

    /** The records in the log's own directory, keyed by name. */
    static KeyPrefix logRecords() {
        return new KeyPrefix("\0record");
    }

    /** Holds the space of each of a site's tables. */
    static KeyPrefix tables(String site) {
        return new KeyPrefix("t" + site + '\0');
    }

    /** Keyed by a byte for the partition, then the key. */
    static KeyPrefix table(String site, String name) {
        return new KeyPrefix("t" + site + '\0' + name + '\0');
    }

    /** Holds the entries of each collection. */
    static KeyPrefix collections() {
        return new KeyPrefix("e");
    }

    /** Keyed by the key. */
    static KeyPrefix entries(String collection) {
        return new KeyPrefix("e" + collection + '\0');
    }

    /** Keyed by eight bytes for the time, then the key. */
    static KeyPrefix expiries(String collection) {
        return new KeyPrefix("x" + collection + '\0');
    }

    /** Visits the rows from one key up to before another, for as long as the visitor returns true. */
    static void walk(RocksDirectory rocks, byte[] start, byte[] end, Predicate<RocksIterator> visitor) {
        rocks.read(open -> {
            try (var bound = new Slice(end);
                    ReadOptions options = new ReadOptions().setIterateUpperBound(bound);
                    RocksIterator row = open.db().newIterator(options)) {
                row.seek(start);
                while (row.isValid() && visitor.test(row)) {
                    row.next();
                }
                row.status();
            }
            return true;
        });
    }

    /** Returns the distinct names that follow this prefix. After each, it skips the rest of that name's keys. */
    List<String> names(RocksDirectory rocks) {
        var names = new ArrayList<String>();
        for (int seeks = 0; names.size() == seeks; seeks++) {
            walk(rocks, seeks == 0 ? prefix : key(names.get(seeks - 1) + '\1'), end(), row -> {
                String rest = text(row.key(), 0);
                names.add(rest.substring(0, rest.indexOf('\0')));
                return false;
            });
        }
        return names;
    }

    byte[] start() {
        return prefix;
    }

    byte[] end() {
        byte[] end = prefix.clone();
        end[end.length - 1]++;
        return end;
    }

    byte[] key(String text) {
        return key(NOTHING, text);
    }

    byte[] key(byte[] head, String text) {
        byte[] tail = text.getBytes(UTF_8);
        return ByteBuffer.allocate(prefix.length + head.length + tail.length)
                .put(prefix)
                .put(head)
                .put(tail)
                .array();
    }

    /** Returns the string that a key was made from. */
    String text(byte[] key, int headBytes) {
        int start = prefix.length + headBytes;
        return new String(key, start, key.length - start, UTF_8);
    }
}
