package dev.millrace.server.importer;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.server.importer.dedup.ExistingEvents;
import dev.millrace.server.importer.dedup.GivenIds;
import dev.millrace.server.importer.dedup.ImportMark;
import dev.millrace.server.importer.dedup.LogComparison;
import dev.millrace.server.importer.dedup.RecordStatus;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Appends what the log lacks.
 *
 * <p>Two files give one record two ids, since an id names its import. So an append expects the versions that were read from
 * the log, and after a conflict leaves out what another import has written meanwhile.
 */
final class LogPlan implements ImportPlan {
    /** After so many conflicts with an application's appends alone, a batch goes without versions, so as not to starve. */
    private static final int CONFLICTS_TO_BEAR = 3;

    private final ApiClient client;
    private final ItemSpool items;
    private final ExistingEvents log;
    private final LogComparison comparison;
    private final ImportMark mark;
    private final boolean addsAlike;
    private boolean mayStartOver;
    private long overtaken;

    /** @param mayStartOver whether {@link ImportPlan.Outdated} may be thrown */
    LogPlan(
            ApiClient client,
            ItemSpool items,
            ExistingEvents log,
            LogComparison comparison,
            ImportMark mark,
            boolean addsAlike,
            boolean mayStartOver) {
        this.client = client;
        this.items = items;
        this.log = log;
        this.comparison = comparison;
        this.mark = mark;
        this.addsAlike = addsAlike;
        this.mayStartOver = mayStartOver;
    }

    @Override
    public void select(Consumer<ImportItem> each) {
        items.forEach(item -> {
            RecordStatus status = comparison.statusOf(item);
            if (isToBeWritten(item, status)) {
                log.chronology.add(item);
                each.accept(status == RecordStatus.QUALIFIED ? item.withId(GivenIds.qualified(item)) : item);
            }
        });
    }

    @Override
    public long send(List<ImportItem> batch) {
        if (mark.addsAll() || comparison.derived() == 0) {
            return Appends.send(client, marked(batch));
        }
        for (int conflicts = 0; ; ) {
            List<ImportItem> rest = marked(batch.stream()
                    .filter(item -> !item.traits().derived() || !log.has(item.key()))
                    .toList());
            try {
                long appended = conflicts < CONFLICTS_TO_BEAR ? sendAtKnownVersions(rest) : Appends.send(client, rest);
                mayStartOver = false;
                overtaken += batch.size() - rest.size();
                return appended;
            } catch (MillraceException e) {
                if (e.code() != Code.VERSION_CONFLICT) {
                    throw e;
                }
                Set<ImportMark> others = log.catchUp();
                if (mayStartOver && others.stream().anyMatch(other -> other.digest() != mark.digest())) {
                    throw new Outdated();
                }
                conflicts = others.isEmpty() ? conflicts + 1 : 0;
            }
        }
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(log.chronology.note().stream().toList());
        long otherwise = comparison.changed().count()
                + (addsAlike || mark.addsAll() ? 0 : comparison.alike().count());
        if (otherwise > 0) {
            notes.add(String.format(
                    Locale.ROOT, "Of those present, the log has %,d in another form, which it keeps.", otherwise));
        }
        if (addsAlike && !mark.addsAll() && comparison.present().count() > 0) {
            notes.add("This file was imported before, so --repeats add does not add its records again; "
                    + "if they happened again, import it under another file name.");
        }
        if (overtaken > 0) {
            notes.add(String.format(
                    Locale.ROOT, "Of those present, another import wrote %,d while this one ran.", overtaken));
        }
        return notes;
    }

    private boolean isToBeWritten(ImportItem item, RecordStatus status) {
        if (!item.traits().derived()) {
            return status == RecordStatus.NEW
                    || status == RecordStatus.QUALIFIED
                    || (status == RecordStatus.ALIKE && addsAlike);
        }
        return mark.addsAll() ? !log.hasAdded(item.withId(mark.idOf(item))) : status == RecordStatus.NEW;
    }

    private List<ImportItem> marked(List<ImportItem> batch) {
        return batch.stream()
                .map(item -> item.traits().derived() ? item.withId(mark.idOf(item)) : item)
                .toList();
    }

    private long sendAtKnownVersions(List<ImportItem> batch) {
        Map<String, Long> versions = new HashMap<>();
        long appended = Appends.send(client, batch, stream -> {
            long last = versions.computeIfAbsent(stream, log::version);
            versions.put(stream, last + 1);
            return last < 0 ? "\"none\"" : Long.toString(last);
        });
        // A repeat is accepted at any version, so it tells nothing of what else its stream holds.
        if (appended == batch.size()) {
            versions.forEach(log::wrote);
        }
        return appended;
    }
}
