package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** The keys of the document store that share a prefix: a letter for their kind, then names, each ended by a NUL. */
final class Space {
    private static final byte[] NOTHING = {};

    private final byte[] prefix;

    private Space(String prefix) {
        this.prefix = prefix.getBytes(UTF_8);
    }

    /** Keyed by the record's name. */
    static Space catalog(String site) {
        return new Space("c" + site + '\0');
    }

    /** Holds the space of each of a site's tables. */
    static Space tables(String site) {
        return new Space("t" + site + '\0');
    }

    /** Keyed by a byte for the partition, then the key. */
    static Space table(String site, String name) {
        return new Space("t" + site + '\0' + name + '\0');
    }

    /** Holds the entries of each collection. */
    static Space collections() {
        return new Space("e");
    }

    /** Keyed by the key. */
    static Space entries(String collection) {
        return new Space("e" + collection + '\0');
    }

    /** Keyed by eight bytes for the time, then the key. */
    static Space expiries(String collection) {
        return new Space("x" + collection + '\0');
    }

    /** Visits the rows from one key up to before another, for as long as the visitor returns true. */
    static void walk(Rocks rocks, byte[] start, byte[] end, Predicate<RocksIterator> visitor) {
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

    /** Returns the text that a key was made from. */
    String text(byte[] key, int headBytes) {
        int start = prefix.length + headBytes;
        return new String(key, start, key.length - start, UTF_8);
    }
}
