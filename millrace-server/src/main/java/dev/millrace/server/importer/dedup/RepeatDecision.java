package dev.millrace.server.importer.dedup;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.importer.parse.ImportFile;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what an import does about records that the log seems to have, or fails so that the user decides. */
public final class RepeatDecision {
    private static final String CURE =
            "; give --repeats skip to leave out what the log has, or --repeats add to add every record as a new event";

    private final ExistingEvents log;
    private final LogComparison comparison;
    private final ImportFile.FileIdentity origin;
    private final long digest;
    private final boolean timed;

    /** The earlier imports of exactly these events, the best match last. */
    private final List<EarlierImport> twins;

    public RepeatDecision(
            ExistingEvents log, LogComparison comparison, ImportFile.FileIdentity origin, long digest, boolean timed) {
        this.log = log;
        this.comparison = comparison;
        this.origin = origin;
        this.digest = digest;
        this.timed = timed;
        twins = log.imports().stream()
                .filter(earlier -> earlier.mark() != null && earlier.mark().digest() == digest)
                .sorted(Comparator.comparing(this::hasSameName).thenComparing(EarlierImport::lastPosition))
                .toList();
    }

    /**
     * Returns the mark under which to write. With {@link ImportMark#addsAll}, only events with that mark count as present.
     *
     * @throws MillraceException {@code wrong_state} or {@code event_id_reused} if the user must decide
     */
    public ImportMark decide(@Nullable Repeats repeats) {
        if (comparison.changed().count() > 0 && repeats != Repeats.SKIP) {
            throw Code.EVENT_ID_REUSED.failure(
                    comparison.changed().subject() + " in the log by id, but with another type, data, tags or time;"
                            + " give --repeats skip to keep what the log has, or give new events new ids");
        }
        if (twins.isEmpty()) {
            if (repeats == null) {
                askAboutOverlap();
            }
            return fresh(repeats == Repeats.ADD);
        }
        EarlierImport twin = twins.get(twins.size() - 1);
        ImportMark mark = requireNonNull(twin.mark());
        boolean isCutOff = mark.addsAll() ? !twin.isWithinFile() : comparison.unstored() > 0;
        if (isCutOff) {
            return mark.addsAll() && repeats == Repeats.SKIP ? fresh(false) : mark;
        }
        Optional<EarlierImport> later = log.imports().stream()
                .filter(other -> !twins.contains(other) && other.lastPosition().compareTo(twin.lastPosition()) > 0)
                .max(Comparator.comparing(EarlierImport::lastPosition));
        boolean isSameFile = hasSameName(twin)
                && later.filter(other -> origin.modified().isAfter(other.recordedAt()))
                        .isEmpty();
        if (repeats == null && !isSameFile && later.isPresent() && isNewest(later.get())) {
            throw question("the file has the same records as " + twin.description() + ", but "
                    + later.get().description()
                    + " has written to their streams since, so they may have happened again");
        }
        return fresh(repeats == Repeats.ADD && !isSameFile);
    }

    private void askAboutOverlap() {
        if (comparison.hasUnsettledLikeness()) {
            throw question(comparison.alike().subject() + " like what was written at " + log.likeness.firstFound()
                    + ", perhaps by an import with other options, or of a file with other columns or spelling");
        }
        Optional<EarlierImport> partly = comparison.partlyRepeated();
        if (partly.isPresent()) {
            throw question(comparison.present().subject() + " in the log already, but the file has only part of "
                    + partly.get().description() + ", so it may tell of the same things happening again");
        }
    }

    private boolean isNewest(EarlierImport later) {
        return twins.stream().allMatch(twin -> twin.lastPosition().compareTo(later.lastPosition()) < 0);
    }

    private boolean hasSameName(EarlierImport earlier) {
        return requireNonNull(earlier.mark()).name() == ImportMark.nameOf(origin);
    }

    private ImportMark fresh(boolean addsAll) {
        long added = addsAll ? comparison.derived() : comparison.unstored();
        return new ImportMark(
                digest, comparison.derived(), added, ImportMark.nameOf(origin), twins.size(), timed, addsAll);
    }

    private static MillraceException question(String cause) {
        return Code.WRONG_STATE.failure(cause + CURE);
    }
}
