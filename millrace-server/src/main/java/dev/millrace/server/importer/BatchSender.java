package dev.millrace.server.importer;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.task.Daemons;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.spool.ImportItem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;

/** Sends items in order, with one request in flight while the next batch is gathered. An instance is used once. */
final class BatchSender {
    /** Half of an append's limit, so that what a server adds to the count never matters. */
    private static final int BATCH_BYTES = Limits.APPEND_BYTES / 2;

    private static final Set<Code> FAULTS_OF_A_RECORD =
            EnumSet.of(Code.INVALID_INPUT, Code.TOO_LARGE, Code.EVENT_ID_REUSED);

    private final ToLongFunction<List<ImportItem>> sender;
    private final LongConsumer progress;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Daemons.named("import"));
    private final Map<String, ImportItem> batch = new LinkedHashMap<>();
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private long batchBytes;
    private long sent;
    private long imported;

    interface ItemSource {
        void supply(Consumer<ImportItem> each) throws IOException;
    }

    /** @param progress told the number of the last record written, after each batch */
    BatchSender(ToLongFunction<List<ImportItem>> sender, LongConsumer progress) {
        this.sender = sender;
        this.progress = progress;
    }

    /** @throws MillraceException saying how many records were written */
    ImportSummary run(ItemSource source) {
        try {
            try {
                source.supply(this::add);
            } finally {
                // The records before a bad one are written too.
                flush();
                inFlight.join();
            }
            return new ImportSummary(sent, imported, sent - imported, List.of(), null);
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof MillraceException known
                    ? stopped(known)
                    : (RuntimeException) requireNonNull(e.getCause());
        } catch (IOException | UncheckedIOException | MillraceException e) {
            throw stopped(e);
        } finally {
            thread.shutdown();
        }
    }

    private void add(ImportItem item) {
        if (batch.size() == Limits.APPEND_EVENTS
                || batchBytes + item.size() > BATCH_BYTES
                || batch.containsKey(item.identity())) {
            flush();
        }
        batch.put(item.identity(), item);
        batchBytes += item.size();
    }

    private void flush() {
        inFlight.join();
        List<ImportItem> items = List.copyOf(batch.values());
        batch.clear();
        batchBytes = 0;
        if (!items.isEmpty()) {
            inFlight = CompletableFuture.runAsync(
                    () -> {
                        send(items);
                        progress.accept(items.get(items.size() - 1).number());
                    },
                    thread);
        }
    }

    /** Halves a batch that the server refuses until the bad record is alone, so that its line can be named. */
    private void send(List<ImportItem> items) {
        try {
            imported += sender.applyAsLong(items);
            sent += items.size();
        } catch (MillraceException e) {
            if (!FAULTS_OF_A_RECORD.contains(e.code())) {
                throw e;
            }
            if (items.size() == 1) {
                throw BadRecord.at(items.get(0).line(), items.get(0).number(), e);
            }
            send(items.subList(0, items.size() / 2));
            send(items.subList(items.size() / 2, items.size()));
        }
    }

    private MillraceException stopped(Throwable cause) {
        return new MillraceException(
                cause instanceof MillraceException known ? known.code() : Code.UNAVAILABLE,
                String.format(
                        Locale.ROOT,
                        "%s. %,d %s in; running the same command again goes on from there.",
                        cause instanceof MillraceException ? cause.getMessage() : cause,
                        sent,
                        sent == 1 ? "record is" : "records are"),
                cause);
    }
}
