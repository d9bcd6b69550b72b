package dev.millrace.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.limit.Limits;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** An open RocksDB and the native objects that go with it. The format is in a column family of its own. */
final class OpenRocks {
    private static final String META = "meta";
    private static final byte[] FORMAT = "format".getBytes(UTF_8);
    private static final long CACHE_BYTES = 64L << 20;
    private static final long MEMTABLE_BYTES = 32L << 20;
    private static final long WAL_BYTES = 256L << 20;
    private static final int OPEN_FILES = 256;

    private final Deque<AbstractNativeReference> owned;
    private final Map<String, ColumnFamilyHandle> families = new HashMap<>();
    private final WriteOptions synced;
    private final CompactRangeOptions compaction;
    private final RocksDB db;

    @SuppressWarnings("resource") // All are closed through the stack.
    private OpenRocks(Path directory, List<String> wanted, Deque<AbstractNativeReference> owned)
            throws RocksDBException {
        this.owned = owned;
        synced = own(new WriteOptions()).setSync(true);
        compaction = own(new CompactRangeOptions())
                .setExclusiveManualCompaction(false)
                .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
        Set<String> names = new LinkedHashSet<>(List.of(new String(RocksDB.DEFAULT_COLUMN_FAMILY, UTF_8), META));
        names.addAll(wanted);
        // RocksDB opens all families or none, and a newer format, which must be read to be refused, may have more.
        RocksDB.listColumnFamilies(own(new Options()), directory.toString())
                .forEach(name -> names.add(new String(name, UTF_8)));
        LRUCache cache = own(new LRUCache(CACHE_BYTES));
        List<ColumnFamilyDescriptor> descriptors = names.stream()
                .map(name ->
                        new ColumnFamilyDescriptor(name.getBytes(UTF_8), familyOptions(cache, !wanted.contains(name))))
                .toList();
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        db = own(RocksDB.open(databaseOptions(), directory.toString(), descriptors, handles));
        names.forEach(name -> families.put(name, own(handles.get(families.size()))));
    }

    static OpenRocks open(Path directory, String store, int format, List<String> families) throws RocksDBException {
        Deque<AbstractNativeReference> owned = new ArrayDeque<>();
        try {
            var rocks = new OpenRocks(directory, families, owned);
            rocks.checkFormat(store, format);
            return rocks;
        } catch (RocksDBException | RuntimeException e) {
            owned.forEach(AbstractNativeReference::close);
            throw e;
        }
    }

    RocksDB db() {
        return db;
    }

    ColumnFamilyHandle family(String name) {
        return requireNonNull(families.get(name));
    }

    /** Writes a batch atomically. It is on disk before any reader sees it. */
    void commit(WriteBatch batch) throws RocksDBException {
        db.write(synced, batch);
    }

    /** Writes one key, or deletes it if the value is null. The change is on disk before any reader sees it. */
    void commit(byte[] key, byte @Nullable [] value) throws RocksDBException {
        if (value == null) {
            db.delete(synced, key);
        } else {
            db.put(synced, key, value);
        }
    }

    void deleteRange(byte[] start, byte[] end) throws RocksDBException {
        db.deleteRange(synced, start, end);
    }

    /** Writes out what is in memory, and rewrites every file. Other reads and writes go on. */
    void compact() throws RocksDBException {
        try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
            db.flush(waiting, List.copyOf(families.values()));
        }
        for (ColumnFamilyHandle family : families.values()) {
            db.compactRange(family, null, null, compaction);
        }
    }

    /** Makes a compaction that is under way fail soon. */
    void cancelCompaction() {
        compaction.setCanceled(true);
    }

    long storedBytes() throws RocksDBException {
        return db.getAggregatedLongProperty("rocksdb.total-sst-files-size") + unflushedBytes();
    }

    long unflushedBytes() throws RocksDBException {
        return db.getAggregatedLongProperty("rocksdb.cur-size-all-mem-tables");
    }

    void close() {
        owned.forEach(AbstractNativeReference::close);
    }

    /** Format 2 only adds keys to format 1, so raising the number is all of the migration. */
    private void checkFormat(String store, int format) throws RocksDBException {
        byte[] stored = db.get(family(META), FORMAT);
        int found = stored == null ? 0 : Integer.parseInt(new String(stored, UTF_8));
        Limits.checkFormat(store, found, format);
        if (found < format) {
            db.put(family(META), synced, FORMAT, Integer.toString(format).getBytes(UTF_8));
        }
    }

    private DBOptions databaseOptions() {
        return own(new DBOptions())
                .setCreateIfMissing(true)
                .setCreateMissingColumnFamilies(true)
                // Reserving room ahead would fill a small disk with nothing.
                .setAllowFAllocate(false)
                .setMaxTotalWalSize(WAL_BYTES)
                .setMaxOpenFiles(OPEN_FILES)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setStatsDumpPeriodSec(0);
    }

    /** @param isFiltered whether Bloom filters pay, as they do where keys that are not there are looked up */
    private ColumnFamilyOptions familyOptions(LRUCache cache, boolean isFiltered) {
        var tables = new BlockBasedTableConfig().setBlockCache(cache);
        ColumnFamilyOptions options = own(new ColumnFamilyOptions())
                .setWriteBufferSize(MEMTABLE_BYTES)
                .setCompressionType(CompressionType.LZ4_COMPRESSION);
        if (isFiltered) {
            tables.setFilterPolicy(own(new BloomFilter()));
            options.setMemtableWholeKeyFiltering(true).setMemtablePrefixBloomSizeRatio(0.02);
        }
        return options.setTableFormatConfig(tables);
    }

    private <T extends AbstractNativeReference> T own(T reference) {
        owned.push(reference);
        return reference;
    }
}
