package dev.millrace.server.importer;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.client.Client;
import dev.millrace.task.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One import. Records go in in file order, with one request in flight while the next batch is read. */
public final class Importer {
    private static final Set<Code> FAULTS_OF_A_RECORD =
            EnumSet.of(Code.INVALID_INPUT, Code.TOO_LARGE, Code.EVENT_ID_REUSED);

    private final Layout layout;
    private final Destination destination;
    private long records;
    private long imported;

    Importer(Layout layout, Destination destination) {
        this.layout = layout;
        this.destination = destination;
    }

    public static Importer toLog(Client client, Layout layout, EventTemplates templates) {
        return new Importer(layout, new LogDestination(client, templates, layout));
    }

    /** Makes an import of documents. Without a key, the records are entries as {@code export} writes them. */
    public static Importer toCollection(Client client, Layout layout, String collection, @Nullable Template key) {
        return new Importer(layout, new CollectionDestination(client, collection, key));
    }

    /**
     * Imports all of a stream's records, and leaves the stream open.
     *
     * @param progress told the number of records that are in, after each batch
     * @throws MillraceException saying how many are in; for a bad record, those are all that precede it
     */
    public Summary run(InputStream in, LongConsumer progress) {
        var conveyor = new Conveyor();
        var reading = new FutureTask<>(() -> {
            try {
                return new Reading(layout, destination).run(in, conveyor);
            } finally {
                conveyor.finish();
            }
        });
        // A daemon, because a read of standard input cannot be interrupted.
        var reader = Daemons.named("import").newThread(reading);
        reader.start();
        try {
            for (List<Item> batch = conveyor.take(); !batch.isEmpty(); batch = conveyor.take()) {
                send(batch);
                progress.accept(records);
            }
            List<String> notes = Stream.concat(reading.get().stream(), destination.notes().stream())
                    .toList();
            return new Summary(records, imported, records - imported, notes);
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
            reader.interrupt();
        }
    }

    /** Halves a batch that the server refuses until the record at fault is alone, so all before it go in. */
    private void send(List<Item> items) {
        try {
            imported += destination.send(items);
            records += items.size();
        } catch (MillraceException e) {
            if (!FAULTS_OF_A_RECORD.contains(e.code())) {
                throw e;
            }
            if (items.size() == 1) {
                throw Reading.at(items.get(0).line(), items.get(0).number(), e);
            }
            send(items.subList(0, items.size() / 2));
            send(items.subList(items.size() / 2, items.size()));
        }
    }

    private MillraceException stopped(Throwable cause) {
        Code code = cause instanceof MillraceException known ? known.code() : Code.UNAVAILABLE;
        String why = cause instanceof MillraceException
                ? cause.getMessage()
                : "cannot read " + layout.fileName() + ": "
                        + (cause instanceof IOException ? cause.getMessage() : cause);
        return new MillraceException(
                code,
                String.format(
                        Locale.ROOT,
                        "%s. %,d %s in%s",
                        why,
                        records,
                        records == 1 ? "record is" : "records are",
                        records == 0 ? "." : "; it is safe to run the same import again."),
                cause);
    }
}
