package dev.millrace.lucene;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexWriterConfig.OpenMode;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The readers and the writer of one index. Readers open commits, not the writer's buffers: they see only what is
 * durable, never wait for the writer, and go on when it has failed, as on a full disk.
 */
final class OpenIndex implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenIndex.class);

    interface IndexUpdate {
        void apply(IndexSearcher committed, IndexWriter writer) throws IOException;
    }

    private final Directory directory;
    private final SearcherManager searchers;
    private @Nullable IndexWriter writer;

    private OpenIndex(Directory directory) throws IOException {
        this.directory = directory;
        this.searchers = new SearcherManager(directory, null);
    }

    /** Commits an empty index, and closes the directory. */
    static void create(Directory directory) throws IOException {
        try (directory;
                var empty = new IndexWriter(directory, config(OpenMode.CREATE))) {
            empty.commit();
        }
    }

    static OpenIndex open(Directory directory) throws IOException {
        try {
            return new OpenIndex(directory);
        } catch (IOException e) {
            IOUtils.closeWhileHandlingException(directory);
            throw e;
        }
    }

    static boolean isDamage(Exception failure) {
        return failure instanceof CorruptIndexException
                || failure instanceof NoSuchFileException
                || failure instanceof FileNotFoundException;
    }

    <T> T read(IOFunction<IndexSearcher, T> reading) throws IOException {
        IndexSearcher searcher = searchers.acquire();
        try {
            return reading.apply(searcher);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            searchers.release(searcher);
        }
    }

    /** Makes all of a change durable and visible, or drops the writer so that the next one starts from the last commit. */
    synchronized long commit(IndexUpdate change) throws IOException {
        try {
            if (writer == null || !writer.isOpen()) {
                // The writer before may have failed after its commit had reached the disk.
                searchers.maybeRefreshBlocking();
                writer = new IndexWriter(directory, config(OpenMode.APPEND));
            }
            IndexWriter current = writer;
            long sequence = read(committed -> {
                change.apply(committed, current);
                return current.commit();
            });
            searchers.maybeRefreshBlocking();
            return sequence;
        } catch (IOException | RuntimeException e) {
            IOUtils.closeWhileHandlingException(writer);
            writer = null;
            throw e;
        }
    }

    private static IndexWriterConfig config(OpenMode mode) {
        return new IndexWriterConfig(new WhitespaceAnalyzer())
                .setOpenMode(mode)
                .setCommitOnClose(false)
                .setMaxFullFlushMergeWaitMillis(0)
                .setMergeScheduler(new ConcurrentMergeScheduler() {
                    @Override
                    protected void handleMergeException(Throwable failure) {
                        LOG.warn("A merge of the search index failed, and will be tried again: {}", failure.toString());
                    }
                });
    }

    @Override
    public synchronized void close() throws IOException {
        IOUtils.close(writer, searchers, directory);
    }
}
