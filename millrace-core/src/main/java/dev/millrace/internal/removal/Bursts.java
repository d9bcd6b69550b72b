package dev.millrace.internal.removal;

import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells when the log grows so fast that retention had better leave the processors and the disk to the appends, for a while. */
final class Bursts {
    private static final int EVENTS_PER_MILLI = 10;
    private static final int LEAST_EVENTS = 2_000;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

    private final LogReader log;
    private Position head = Position.END;
    private Instant lookedAt = Instant.EPOCH;

    /** When retention began to wait; null if it has caught up since. */
    private @Nullable Instant waitingSince;

    Bursts(LogReader log) {
        this.log = log;
    }

    /** Returns whether retention should wait. Once it has waited its longest, it goes on until it has caught up. */
    boolean isOneUnderWay(Instant now) {
        if (waitingSince != null && Duration.between(waitingSince, now).abs().compareTo(LONGEST_WAIT) >= 0) {
            return false;
        }
        Position before = head;
        long usual = EVENTS_PER_MILLI * Duration.between(lookedAt, now).toMillis();
        head = log.head();
        lookedAt = now;
        boolean isBurst = head.isAfter(before) && log.countAfter(before) >= Math.max(LEAST_EVENTS, usual);
        if (isBurst && waitingSince == null) {
            waitingSince = now;
        }
        return isBurst;
    }

    void noteCaughtUp() {
        waitingSince = null;
    }
}
