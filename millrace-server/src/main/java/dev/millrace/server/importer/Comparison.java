package dev.millrace.server.importer;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A file's records set against the log: the fate of each, and whether earlier imports explain what is there already. */
final class Comparison {
    private static final List<Fate> FATES = List.of(Fate.values());

    private final Survey log;
    private final List<EarlierImport> overlapping;
    private final Set<Extent> earlierFiles = new HashSet<>();

    /** The fates other than {@link Fate#NEW}, by a hash of the record's number. */
    private final Fingerprints fates = new Fingerprints();

    private final Finds present = new Finds();
    private final Finds alike = new Finds();
    private final Finds changed = new Finds();
    private Extent all = Extent.NONE;
    private Extent stored = Extent.NONE;
    private long unstored;

    /** The number of the record up to which the file is one that was imported before. */
    private long knownUpTo;

    /** Some records with derived ids, in any order. */
    private record Extent(long records, long sum) {
        static final Extent NONE = new Extent(0, 0);

        Extent with(Item item) {
            return new Extent(records + 1, sum + item.traits().content());
        }

        /** Returns it as a mark holds it. */
        Extent digested() {
            return new Extent(records, ImportMark.digestOf(sum));
        }
    }

    /** The records of one fate. */
    static final class Finds {
        private long count;
        private long firstLine;
        private long lastNumber;

        private void add(Item item) {
            firstLine = count++ == 0 ? item.line() : firstLine;
            lastNumber = item.number();
        }

        long count() {
            return count;
        }

        /** Returns the start of a sentence about them, up to its verb. */
        String subject() {
            return count == 1
                    ? "the record on line " + firstLine + " is"
                    : String.format(Locale.ROOT, "%,d records, the first on line %d, are", count, firstLine);
        }
    }

    Comparison(Survey log, Spool items) {
        this.log = log;
        overlapping = log.imports().stream().filter(EarlierImport::overlapsFile).toList();
        for (EarlierImport earlier : overlapping) {
            ImportMark mark = earlier.mark();
            if (mark != null) {
                earlierFiles.add(new Extent(mark.records(), mark.digest()));
            }
        }
        boolean holdsAll = overlapping.stream().allMatch(EarlierImport::isWithinFile);
        items.forEach(item -> add(item, holdsAll));
    }

    Fate fateOf(Item item) {
        long index = fates.get(spread(item.number()));
        return index == Fingerprints.ABSENT ? Fate.NEW : FATES.get((int) index);
    }

    /** Returns how many records have derived ids. */
    long derived() {
        return all.records();
    }

    /** Returns how many of those are like nothing in the log. */
    long unstored() {
        return unstored;
    }

    Finds present() {
        return present;
    }

    Finds alike() {
        return alike;
    }

    Finds changed() {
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

    private void add(Item item, boolean holdsAll) {
        Fate fate;
        if (item.traits().derived()) {
            fate = log.has(item.key()) || (holdsAll && log.claimSurplus(item)) ? Fate.PRESENT : Fate.NEW;
            all = all.with(item);
            knownUpTo = earlierFiles.contains(all.digested()) ? item.number() : knownUpTo;
            if (fate == Fate.PRESENT) {
                present.add(item);
                stored = stored.with(item);
            }
        } else {
            fate = log.givenIds.judge(item);
        }
        if (fate == Fate.CHANGED) {
            changed.add(item);
        } else if (fate == Fate.NEW && log.likeness.claim(item)) {
            fate = Fate.ALIKE;
            alike.add(item);
        }
        if (fate != Fate.NEW) {
            fates.put(spread(item.number()), FATES.indexOf(fate));
        } else if (item.traits().derived()) {
            unstored++;
        }
    }

    /** Multiplying by an odd number maps no two numbers to one. */
    private static long spread(long number) {
        return number * 0x9E3779B97F4A7C15L;
    }
}
