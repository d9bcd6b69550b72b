package dev.millrace.server.importer;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Notices records that are older than the one before them in their stream, which folds see in file order. */
final class Chronology {
    private final Fingerprints lastMicros = new Fingerprints();
    private long reversals;
    private long firstLine;

    void add(String stream, Instant time, long line) {
        long micros = time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
        if (micros < lastMicros.put(Fingerprints.of(stream), micros) && reversals++ == 0) {
            firstLine = line;
        }
    }

    Optional<String> note() {
        return reversals == 0
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Time ran backwards within a stream %,d %s, first at line %d. Events keep the file's order.",
                        reversals,
                        reversals == 1 ? "time" : "times",
                        firstLine));
    }
}
