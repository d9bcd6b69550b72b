package dev.millrace.server.importer.dedup;

import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Compares a file's records with the log: the status of each, and whether earlier imports explain those already there. */
public final class LogComparison {
    private static final List<RecordStatus> STATUSES = List.of(RecordStatus.values());

    private final ExistingEvents log;
    private final List<EarlierImport> overlapping;
    private final Set<RecordSet> earlierFiles = new HashSet<>();

    /** The statuses other than {@link RecordStatus#NEW}, by a hash of the record's number. */
    private final Fingerprints statuses = new Fingerprints();

    private final StatusCount present = new StatusCount();
    private final StatusCount alike = new StatusCount();
    private final StatusCount changed = new StatusCount();
    private RecordSet all = RecordSet.NONE;
    private RecordSet stored = RecordSet.NONE;
    private long unstored;

    /** The number of the record up to which the file is one that was imported before. */
    private long knownUpTo;

    /** The count and checksum of some records with derived ids, whatever their order. */
    private record RecordSet(long records, long sum) {
        static final RecordSet NONE = new RecordSet(0, 0);

        RecordSet with(ImportItem item) {
            return new RecordSet(records + 1, sum + item.traits().content());
        }

        /** Returns it with the digest that an {@link ImportMark} stores. */
        RecordSet digested() {
            return new RecordSet(records, ImportMark.digestOf(sum));
        }
    }

    /** Counts the records of one status. */
    public static final class StatusCount {
        private long count;
        private long firstLine;
        private long lastNumber;

        private void add(ImportItem item) {
            firstLine = count++ == 0 ? item.line() : Math.min(firstLine, item.line());
            lastNumber = Math.max(lastNumber, item.number());
        }

        public long count() {
            return count;
        }

        /** Returns the start of a sentence about them, up to its verb. */
        String subject() {
            return count == 1
                    ? "the record on line " + firstLine + " is"
                    : String.format(Locale.ROOT, "%,d records, the first on line %d, are", count, firstLine);
        }
    }

    public LogComparison(ExistingEvents log, ItemSpool items) {
        this.log = log;
        overlapping = log.imports().stream().filter(EarlierImport::overlapsFile).toList();
        for (EarlierImport earlier : overlapping) {
            ImportMark mark = earlier.mark();
            if (mark != null) {
                earlierFiles.add(new RecordSet(mark.records(), mark.digest()));
            }
        }
        boolean holdsAll = overlapping.stream().allMatch(EarlierImport::isWithinFile);
        items.forEach(item -> add(item, holdsAll));
        // An erased event cannot be compared. If others are this file's records in another form, it may be one too.
        if (alike.count > 0) {
            items.forEach(item -> {
                if (statusOf(item) == RecordStatus.NEW && log.claimErased(item)) {
                    alike.add(item);
                    statuses.put(spread(item.number()), STATUSES.indexOf(RecordStatus.ALIKE));
                    unstored -= item.traits().derived() ? 1 : 0;
                }
            });
        }
    }

    public RecordStatus statusOf(ImportItem item) {
        long index = statuses.get(spread(item.number()));
        return index == Fingerprints.ABSENT ? RecordStatus.NEW : STATUSES.get((int) index);
    }

    /** Returns how many records have derived ids. */
    public long derived() {
        return all.records();
    }

    /** Returns how many of those are like nothing in the log. */
    long unstored() {
        return unstored;
    }

    public StatusCount present() {
        return present;
    }

    public StatusCount alike() {
        return alike;
    }

    public StatusCount changed() {
        return changed;
    }

    /** Returns whether some records are like events of the log, and no earlier import has settled that. */
    boolean hasUnsettledLikeness() {
        return alike.lastNumber > knownUpTo;
    }

    /** Returns an import that has some of the file's records, unless those are all of earlier files. */
    Optional<EarlierImport> partlyRepeated() {
        if (present.lastNumber <= knownUpTo || earlierFiles.contains(stored.digested())) {
            return Optional.empty();
        }
        return overlapping.stream().filter(earlier -> !isHeld(earlier)).findFirst();
    }

    private boolean isHeld(EarlierImport earlier) {
        ImportMark mark = earlier.mark();
        return mark == null
                ? earlier.isWithinFile() || unstored == 0
                : earlier.isWithinFile() && present.count >= mark.records();
    }

    private void add(ImportItem item, boolean holdsAll) {
        RecordStatus status;
        if (item.traits().derived()) {
            status = log.has(item.key()) || (holdsAll && log.claimSurplus(item))
                    ? RecordStatus.PRESENT
                    : RecordStatus.NEW;
            all = all.with(item);
            knownUpTo = earlierFiles.contains(all.digested()) ? item.number() : knownUpTo;
            if (status == RecordStatus.PRESENT) {
                present.add(item);
                stored = stored.with(item);
            }
        } else {
            status = log.givenIds.judge(item);
        }
        if (status == RecordStatus.CHANGED) {
            changed.add(item);
        } else if (status == RecordStatus.NEW && log.likeness.claim(item)) {
            status = RecordStatus.ALIKE;
            alike.add(item);
        }
        if (status != RecordStatus.NEW) {
            statuses.put(spread(item.number()), STATUSES.indexOf(status));
        } else if (item.traits().derived()) {
            unstored++;
        }
    }

    /** Multiplying by an odd number maps no two numbers to one. */
    private static long spread(long number) {
        return number * 0x9E3779B97F4A7C15L;
    }
}
