package dev.millrace.rocksdb;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.document.DocumentTable;
import dev.millrace.document.KeyRange;
import dev.millrace.document.PageBuilder;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Keeps each document as revision, position, state, the memo's length, memo and body. */
record RocksTable(RocksDirectory rocks, KeyPrefix space) implements DocumentTable {
    private static final int HEADER_BYTES = 2 * Long.BYTES + 2 * Integer.BYTES + 1;

    /** A state is stored as its place in this list. */
    private static final List<Document.State> STATES =
            List.of(Document.State.PRESENT, Document.State.DELETED, Document.State.PARKED);

    @Override
    public void get(Collection<String> keys, Consumer<Document> receiver) {
        for (String key : keys) {
            rocks.read(open -> Optional.ofNullable(open.db().get(rowKey(key))))
                    .ifPresent(value -> receiver.accept(decode(key, value)));
        }
    }

    @Override
    public synchronized void put(List<Document> documents) {
        rocks.write(open -> {
            try (var batch = new WriteBatch();
                    var unsynced = new WriteOptions()) {
                for (Document document : documents) {
                    byte[] rowKey = rowKey(document.key());
                    Revision held = revisionAt(open, rowKey);
                    if (held == null || document.revision().supersedes(held)) {
                        batch.put(rowKey, encode(document));
                    }
                }
                open.db().write(unsynced, batch);
            }
            return true;
        });
    }

    @Override
    public List<Document> scan(PartitionSet partitions, @Nullable String afterKey, int maxDocuments, int maxBytes) {
        return KeyRange.scan(partitions, afterKey, new PageBuilder<>(maxDocuments, maxBytes), this::fill);
    }

    @Override
    public List<Document> scan(int partition, String afterKey, int maxDocuments, int maxBytes) {
        var page = new PageBuilder<Document>(maxDocuments, maxBytes);
        fill(KeyRange.after(partition, afterKey), page);
        return page.items();
    }

    private void fill(KeyRange range, PageBuilder<Document> page) {
        byte[] end = range.endPartition() == Partitions.COUNT ? space.end() : rowKey(range.endPartition(), "");
        KeyPrefix.walk(rocks, rowKey(range.firstPartition(), range.firstKey()), end, row -> {
            Document document = decode(space.text(row.key(), 1), row.value());
            page.add(document, document.size());
            return page.hasRoom();
        });
    }

    @Override
    public synchronized boolean replace(String key, @Nullable Revision seen, @Nullable Document replacement) {
        return rocks.write(open -> {
            if (!Objects.equals(seen, revisionAt(open, rowKey(key)))) {
                return false;
            }
            if (replacement == null) {
                open.db().delete(rowKey(key));
            } else {
                open.db().put(rowKey(key), encode(replacement));
            }
            return true;
        });
    }

    private byte[] rowKey(String key) {
        return rowKey(Partitions.of(key), key);
    }

    private byte[] rowKey(int partition, String key) {
        return space.key(new byte[] {(byte) partition}, key);
    }

    private static @Nullable Revision revisionAt(OpenRocks open, byte[] rowKey) throws RocksDBException {
        byte[] start = new byte[Long.BYTES];
        return open.db().get(rowKey, start) == RocksDB.NOT_FOUND
                ? null
                : new Revision(ByteBuffer.wrap(start).getLong());
    }

    private static byte[] encode(Document document) {
        return ByteBuffer.allocate(
                        HEADER_BYTES + document.memo().size() + document.body().size())
                .putLong(document.revision().value())
                .putLong(document.position().major())
                .putInt(document.position().minor())
                .put((byte) STATES.indexOf(document.state()))
                .putInt(document.memo().size())
                .put(document.memo().bytes())
                .put(document.body().bytes())
                .array();
    }

    private static Document decode(String key, byte[] value) {
        ByteBuffer header = ByteBuffer.wrap(value);
        var revision = new Revision(header.getLong());
        var position = new Position(header.getLong(), header.getInt());
        Document.State state = STATES.get(header.get());
        int bodyStart = HEADER_BYTES + header.getInt();
        return new Document(
                key,
                revision,
                position,
                state,
                Json.trusted(Arrays.copyOfRange(value, bodyStart, value.length)),
                Json.trusted(Arrays.copyOfRange(value, HEADER_BYTES, bodyStart)));
    }
}
