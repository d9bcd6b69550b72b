package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Row;
import dev.millrace.spi.source.Source;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One source while this member runs it. The feed only names keys, and a read supplies the rows. A scan is a series of
 * short reads that take turns with the feed's, so whatever is appended last was read last. Only the getters are for other
 * threads.
 */
final class SourceRun {
    private static final int SMALL_BATCH = 64;
    private static final int KEYS_PER_READ = Feed.MOST_RECORDS;
    private static final int MOST_PAGE_ROWS = 4 * Feed.MOST_RECORDS;
    private static final int FEWEST_PAGE_ROWS = 16;
    private static final long PAGE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long UNCOUNTED = Long.MIN_VALUE;
    private static final long LAG_PRECISION_MILLIS = 100;

    private final Source source;
    private final SourceLog log;
    private final SourceWriter writer;
    private final WriteQueue queue;
    private final Runnable checkGoesOn;

    /** Runs ahead of the writer's. */
    private Bookmark bookmark;

    private Bookmark submitted;
    private List<Row> batch = new ArrayList<>();
    private int batchBytes;

    /** Follows how long a page takes, so that slow rows neither hold the feed up nor run into a time limit. */
    private int pageRows = FEWEST_PAGE_ROWS;

    private @Nullable Asks marked;
    private Asks passed = Asks.NONE;

    /** How many rows the scan has read; negative unless it has read them all in this run, and no change came between. */
    private long scanned = UNCOUNTED;

    private volatile Asks answered = Asks.NONE;
    private volatile @Nullable String fault;
    private volatile @Nullable Long caughtUpNanos;

    /** @param checkGoesOn throws once the work should end */
    SourceRun(Source source, SourceLog log, SourceWriter writer, WriteQueue queue, Runnable checkGoesOn) {
        this.source = source;
        this.log = log;
        this.writer = writer;
        this.queue = queue;
        this.checkGoesOn = checkGoesOn;
        this.bookmark = writer.standing().progress().bookmark();
        this.submitted = bookmark;
    }

    Asks answered() {
        return answered;
    }

    /** @param failure why the whole feed is not working, if it is not */
    SourceReport report(@Nullable String failure) {
        // Read first, so that the progress is at least as new.
        long remote = answered.remote();
        SourceWriter.Standing standing = writer.standing();
        Long since = caughtUpNanos;
        Long lag = since == null
                ? null
                : (System.nanoTime() - since) / 1_000_000 / LAG_PRECISION_MILLIS * LAG_PRECISION_MILLIS;
        return new SourceReport(
                standing.version(), standing.progress(), lag, failure == null ? fault : failure, remote);
    }

    /** Goes back to what has been written, for a new feed, and returns the token. The queue must be empty. */
    @Nullable
    String rewind() {
        bookmark = writer.standing().progress().bookmark();
        submitted = bookmark;
        batch = new ArrayList<>();
        batchBytes = 0;
        marked = null;
        passed = answered;
        scanned = UNCOUNTED;
        return bookmark.token();
    }

    /** Takes up what operators and reads have asked for, before a poll. Returns whether there was anything. */
    boolean prepare(Feed feed, SourceEntry entry, long localAsks) {
        if (entry.rescans() != bookmark.rescans()) {
            bookmark = new Bookmark(bookmark.token(), bookmark.scan(), entry.rescans());
            if (source.hasRows()) {
                beginScan();
            } else {
                feed.skipLost(source.name());
            }
        }
        var asks = new Asks(localAsks, entry.asks());
        if (marked != null || asks.equals(passed)) {
            return false;
        }
        marked = asks;
        feed.mark(source.name());
        return true;
    }

    /** Appends what a poll has named, and a page of any scan. Returns whether there was anything to do. */
    boolean take(Feed feed, Changes changes, boolean isPaused) {
        fault = changes.fault();
        if (changes.isStale()) {
            beginScan();
        }
        if (!changes.keys().isEmpty()) {
            scanned = UNCOUNTED;
            reread(feed, List.copyOf(changes.keys()));
        }
        batch.addAll(changes.records());
        if (changes.token() != null) {
            bookmark = bookmark.withToken(changes.token());
        }
        Bookmark.Scan scan = bookmark.scan();
        boolean scans = scan != null && !isPaused && changes.fault() == null;
        if (!batch.isEmpty() || (!scans && !bookmark.equals(submitted))) {
            flush(source.hasRows() ? SourceWriter.Kind.ROWS : SourceWriter.Kind.RECORDS);
        }
        if (scans) {
            scanPage(feed, requireNonNull(scan));
        }
        if (marked != null && changes.hasPassedMark()) {
            passed = marked;
            marked = null;
        }
        if (bookmark.scan() == null && changes.fault() == null) {
            settle(changes);
        }
        return scans || !changes.keys().isEmpty() || !changes.records().isEmpty();
    }

    private void settle(Changes changes) {
        if (changes.isCaughtUp()) {
            caughtUpNanos = System.nanoTime();
        }
        if (!passed.equals(answered)) {
            queue.drain();
            answered = passed;
        }
    }

    private void beginScan() {
        scanned = 0;
        queue.drain();
        SourceProgress now = writer.standing().progress();
        bookmark = bookmark.withScan(new Bookmark.Scan(now.rows() + now.problems() == 0, false, null));
    }

    private void scanPage(Feed feed, Bookmark.Scan scan) {
        SourceWriter.Kind kind = scan.isFirst() ? SourceWriter.Kind.NEW_ROWS : SourceWriter.Kind.ROWS;
        String after;
        if (scan.isInLog()) {
            RowEvents events = RowEvents.of(source);
            List<String> keys = new ArrayList<>();
            after = log.lastEvents(source.name(), scan.after(), last -> {
                if (!RowEvents.isDeletion(last.type())) {
                    keys.add(events.keyOf(last));
                }
            });
            reread(feed, keys);
        } else {
            long start = System.nanoTime();
            after = feed.rows(source.name()).scan(scan.after(), pageRows, row -> {
                scanned++;
                add(row, kind);
            });
            pageRows = System.nanoTime() - start < PAGE_NANOS
                    ? Math.min(2 * pageRows, MOST_PAGE_ROWS)
                    : Math.max(pageRows / 2, FEWEST_PAGE_ROWS);
        }
        if (after != null) {
            bookmark = bookmark.withScan(new Bookmark.Scan(scan.isFirst(), scan.isInLog(), after));
        } else {
            bookmark = bookmark.withScan(
                    scan.isFirst() || scan.isInLog() || hasOnlyScannedRows()
                            ? null
                            : new Bookmark.Scan(false, true, null));
        }
        flush(kind);
    }

    /** Returns whether the counts show that the log has no row that the source lacks. */
    private boolean hasOnlyScannedRows() {
        flush(SourceWriter.Kind.ROWS);
        queue.drain();
        SourceProgress now = writer.standing().progress();
        return now.problems() == 0 && now.rows() == scanned;
    }

    private void reread(Feed feed, List<String> keys) {
        for (int from = 0; from < keys.size(); from += KEYS_PER_READ) {
            checkGoesOn.run();
            List<String> some = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_READ));
            Set<String> missing = new LinkedHashSet<>(some);
            if (from > 0) {
                // Two reads may find one row under two spellings of its key, and a batch holds one read of a row.
                flush(SourceWriter.Kind.ROWS);
            }
            feed.rows(source.name()).read(some, row -> {
                missing.remove(row.key());
                add(row, SourceWriter.Kind.ROWS);
            });
            missing.forEach(key -> add(Row.absent(key), SourceWriter.Kind.ROWS));
        }
    }

    private void add(Row row, SourceWriter.Kind kind) {
        if (batch.size() == Feed.MOST_RECORDS || batchBytes >= Feed.MOST_BYTES) {
            flush(kind);
        }
        batch.add(row);
        batchBytes += row.size();
    }

    private void flush(SourceWriter.Kind kind) {
        List<Row> rows = batch;
        Bookmark reached = bookmark;
        batch = new ArrayList<>();
        batchBytes = 0;
        submitted = reached;
        queue.submit(() -> writer.prepare(rows, kind, reached), rows.size() < SMALL_BATCH);
    }
}
