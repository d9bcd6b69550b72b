package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.StreamId;
import dev.millrace.log.VersionConflictException;
import dev.millrace.source.Keep;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.source.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Appends one source's rows. Each batch goes in together with the progress, under that stream's expected version, so a
 * writer that another has replaced can append nothing. One thread prepares at a time, and one writes.
 */
final class SourceWriter {
    private static final String PROGRESS = "SourceProgress";
    private static final Duration OVERLOAD_PATIENCE = Duration.ofSeconds(20);
    private static final Backoff OVERLOAD_PAUSES = Backoff.ofMillis(5, 200);

    /** What is known of a batch's rows. */
    enum Kind {
        /** Each is appended if it differs from its stream's last event. */
        ROWS,
        /** Likewise, but they probably have no streams yet. */
        NEW_ROWS,
        /** Each is appended. */
        RECORDS
    }

    /** @param version of the last progress event */
    record Standing(long version, SourceProgress progress) {}

    private final SourceLog log;
    private final RowEvents events;
    private final StreamId stream;
    private final IntConsumer appended;
    private final RecentRows recent;
    private volatile Standing standing;

    /** Takes the source over, by an append that fences its last writer. */
    SourceWriter(
            SourceLog log,
            String source,
            Keep keep,
            SourceReport report,
            Supplier<@Nullable String> firstToken,
            RecentRows recent,
            IntConsumer appended) {
        this.recent = recent;
        this.log = log;
        this.events = new RowEvents(SourceEvents.prefixOf(source), keep);
        this.stream = SourceLog.progressOf(source);
        this.appended = appended;
        this.standing = stored(log, source, report)
                .orElseGet(() -> new Standing(
                        Batch.NO_VERSION, counted(log, source).at(new Bookmark(firstToken.get(), null, 0))));
        append(List.of(), standing.progress);
    }

    static Optional<Standing> stored(SourceLog log, String source, SourceReport report) {
        return log.last(SourceLog.progressOf(source))
                .map(last -> new Standing(
                        last.version().value(),
                        last.version().value() == report.version()
                                ? report.progress()
                                : last.data().as(SourceProgress.class)));
    }

    Standing standing() {
        return standing;
    }

    /**
     * Does what needs no log, and returns the write. Every write must be run, in order, or else the writer given up. One throws
     * {@link VersionConflictException} if another writer has taken over, or the log has lost this one's events.
     */
    Runnable prepare(List<Row> rows, Kind kind, Bookmark bookmark) {
        var streams = new ArrayList<StreamId>(rows.size());
        var news = new ArrayList<NewEvent>(rows.size());
        for (Row row : rows) {
            streams.add(events.streamOf(row.key()));
            news.add(events.eventOf(row));
        }
        var differs = new BitSet();
        for (int i = 0; i < rows.size() && kind != Kind.NEW_ROWS; i++) {
            differs.set(
                    i, recent.hasOtherRow(streams.get(i), news.get(i).payload().json()));
        }
        for (int i = 0; i < rows.size(); i++) {
            recent.put(streams.get(i), news.get(i));
        }
        return () -> {
            if (kind != Kind.NEW_ROWS || rows.isEmpty() || !writeAsNew(streams, news, bookmark)) {
                writeCompared(streams, news, differs, kind == Kind.RECORDS, bookmark);
            }
        };
    }

    /** Returns false if one of the streams exists after all. */
    private boolean writeAsNew(List<StreamId> streams, List<NewEvent> news, Bookmark bookmark) {
        List<Append> appends = new ArrayList<>(streams.size() + 1);
        SourceProgress progress = standing.progress.at(bookmark);
        for (int i = 0; i < streams.size(); i++) {
            appends.add(new Append(streams.get(i), Expected.none(), List.of(news.get(i))));
            progress = progress.counting(news.get(i).type(), 1);
        }
        try {
            append(appends, progress);
            return true;
        } catch (VersionConflictException e) {
            if (e.stream().equals(stream)) {
                throw e;
            }
            return false;
        }
    }

    /** @param differs the rows that are known to differ from a row that is their stream's last event */
    private void writeCompared(
            List<StreamId> streams, List<NewEvent> news, BitSet differs, boolean keepsRepeats, Bookmark bookmark) {
        Map<StreamId, String> lastTypes = new HashMap<>(2 * streams.size());
        Map<StreamId, NewEvent> unknown = new LinkedHashMap<>();
        for (int i = 0; i < streams.size(); i++) {
            if (differs.get(i)) {
                lastTypes.put(streams.get(i), SourceEvents.WRITTEN);
                unknown.remove(streams.get(i));
            } else {
                unknown.put(streams.get(i), news.get(i));
            }
        }
        Set<StreamId> unchanged = new HashSet<>();
        log.lastEvents(List.copyOf(unknown.keySet()), last -> {
            lastTypes.put(last.stream(), last.type());
            if (RowEvents.repeats(requireNonNull(unknown.get(last.stream())), last)) {
                unchanged.add(last.stream());
            }
        });
        List<Append> appends = new ArrayList<>(streams.size() + 1);
        SourceProgress progress = standing.progress.at(bookmark);
        for (int i = 0; i < streams.size(); i++) {
            StreamId row = streams.get(i);
            NewEvent event = news.get(i);
            String last = lastTypes.getOrDefault(row, SourceEvents.DELETED);
            boolean isRepeat =
                    unchanged.contains(row) || (RowEvents.isDeletion(last) && RowEvents.isDeletion(event.type()));
            if (keepsRepeats || !isRepeat) {
                appends.add(new Append(row, Expected.any(), List.of(event)));
                progress = progress.counting(last, -1).counting(event.type(), 1);
                lastTypes.put(row, event.type());
            }
        }
        if (appends.isEmpty()) {
            standing = new Standing(standing.version, progress);
        } else {
            append(appends, progress);
        }
    }

    private void append(List<Append> rows, SourceProgress progress) {
        long last = standing.version;
        List<Append> all = new ArrayList<>(rows.size() + 1);
        all.add(new Append(
                stream,
                last == Batch.NO_VERSION ? Expected.none() : Expected.version(last),
                List.of(NewEvent.of(PROGRESS, Json.of(progress)))));
        all.addAll(rows);
        for (var wait = new Wait(OVERLOAD_PATIENCE, OVERLOAD_PAUSES); ; wait.pause()) {
            try {
                log.appender().accept(all);
                break;
            } catch (MillraceException e) {
                if (e.code() != Code.OVERLOADED || wait.isOver()) {
                    throw e;
                }
            }
        }
        standing = new Standing(last + 1, progress);
        appended.accept(rows.size());
    }

    /** A log that was restored from a backup has the rows, but no progress. */
    private static SourceProgress counted(SourceLog log, String source) {
        SourceProgress[] progress = {SourceProgress.START};
        log.allLastEvents(source, last -> progress[0] = progress[0].counting(last.type(), 1));
        return progress[0];
    }
}
