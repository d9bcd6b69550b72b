package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.log.Position;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How fresh a read must be.
 *
 * @param position the answer reflects every event up to here; null for the log's head when the read begins
 * @param patience how long the read waits for that before it fails with {@code not_caught_up}
 */
public record After(@Nullable Position position, Duration patience) {
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(5);

    /** Whatever the copy has. The answer is still complete: a copy that is loading is waited for. */
    public static final After ANY = of(Position.START);

    /** Every event that was acknowledged before the read began. */
    public static final After HEAD = new After(null, DEFAULT_PATIENCE);

    public After {
        if (patience.isNegative() || patience.compareTo(Duration.ofDays(1)) > 0) {
            throw Code.INVALID_INPUT.failure("a read can wait from no time up to one day");
        }
    }

    public static After of(Position position) {
        return new After(position, DEFAULT_PATIENCE);
    }

    public After waitingUpTo(Duration patience) {
        return new After(position, patience);
    }
}
