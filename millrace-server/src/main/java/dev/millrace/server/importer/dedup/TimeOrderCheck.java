package dev.millrace.server.importer.dedup;

import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.Locale;
import java.util.Optional;

/** Notices events that are older than the one before them in their stream, which folds see in log order. */
public final class TimeOrderCheck {
    private final Fingerprints lastMillis = new Fingerprints();
    private long reversals;
    private long firstLine;

    void addStored(String stream, long millis) {
        lastMillis.put(Fingerprints.of(stream), millis);
    }

    public void add(ImportItem item) {
        long millis = item.traits().millis();
        if (millis != ImportItem.Traits.NO_TIME
                && millis < lastMillis.put(Fingerprints.of(item.name()), millis)
                && reversals++ == 0) {
            firstLine = item.line();
        }
    }

    public Optional<String> note() {
        return reversals == 0
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Time ran backwards within a stream %,d %s, first at line %d. "
                                + "Events keep the file's order, after those that the stream had.",
                        reversals,
                        reversals == 1 ? "time" : "times",
                        firstLine));
    }
}
