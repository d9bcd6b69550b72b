package dev.millrace.server.importer;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.task.Daemons;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.spool.ImportItem;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;

/** Sends items in order, with one request in flight while the next batch is gathered. */
final class BatchSender {
    private static final Set<Code> FAULTS_OF_A_RECORD =
            EnumSet.of(Code.INVALID_INPUT, Code.TOO_LARGE, Code.EVENT_ID_REUSED);

    private final ToLongFunction<List<ImportItem>> sender;
    private final LongConsumer progress;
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
        var conveyor = new BatchQueue();
        var gathering = new FutureTask<>(() -> {
            try {
                source.supply(conveyor::put);
                return true;
            } finally {
                conveyor.finish();
            }
        });
        Thread gatherer = Daemons.named("import").newThread(gathering);
        gatherer.start();
        try {
            for (List<ImportItem> batch = conveyor.take(); !batch.isEmpty(); batch = conveyor.take()) {
                send(batch);
                progress.accept(batch.get(batch.size() - 1).number());
            }
            gathering.get();
            return new ImportSummary(sent, imported, sent - imported, List.of());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw stopped(requireNonNull(e.getCause()));
        } catch (MillraceException e) {
            throw stopped(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw stopped(e);
        } finally {
            conveyor.abandon();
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
