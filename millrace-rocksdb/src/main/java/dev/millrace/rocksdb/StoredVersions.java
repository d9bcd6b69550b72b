package dev.millrace.rocksdb;

import dev.millrace.spi.log.Batch;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Looks up streams' last versions while nothing is appended. They share one iterator, which costs more to make than to move. */
final class StoredVersions implements AutoCloseable {
    private final OpenRocks rocks;
    private @Nullable RocksIterator versions;
    private boolean wasFound;

    StoredVersions(OpenRocks rocks) {
        this.rocks = rocks;
    }

    long lastOf(LogKeys stream) throws RocksDBException {
        // The Bloom filters answer this for a new stream, while a seek visits every level. One that exists is mostly
        // followed by another.
        if (!wasFound && rocks.db().get(stream.version(0)) == null) {
            return Batch.NO_VERSION;
        }
        if (versions == null) {
            versions = rocks.db().newIterator();
        }
        versions.seekForPrev(stream.version(Long.MAX_VALUE));
        versions.status();
        byte[] key = versions.isValid() ? versions.key() : new byte[0];
        wasFound = stream.isVersion(key);
        return wasFound ? LogKeys.number(key) : Batch.NO_VERSION;
    }

    @Override
    public void close() {
        if (versions != null) {
            versions.close();
        }
    }
}
