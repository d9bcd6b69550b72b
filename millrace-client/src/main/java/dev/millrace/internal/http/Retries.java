package dev.millrace.internal.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.http.ApiCall.Effect;
import dev.millrace.internal.http.RetryableFailure.Fate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one call is tried again. A round tries each member once, with no pause. Further rounds follow while the
 * client's patience lasts. For one thread.
 */
final class Retries {
    private static final Backoff PAUSES = Backoff.ofMillis(50, 2_000);

    private final ApiCall call;
    private final int members;
    private final Duration patience;
    private final long deadline;
    private final List<RetryableFailure> round = new ArrayList<>();
    private @Nullable Wait retrying;
    private int rounds;
    private boolean mayHaveHappened;

    Retries(ApiCall call, int members, ClientSettings settings) {
        this.call = call;
        this.members = members;
        this.patience = settings.retryFor;
        this.deadline =
                System.nanoTime() + settings.timeout.plus(call.allowance()).toNanos();
    }

    /** Returns when the call must have ended, by {@link System#nanoTime}. */
    long deadline() {
        return deadline;
    }

    /**
     * Returns the pause before the next try, or throws what the caller gets.
     *
     * @param hasAnswered whether any member ever has. If not, the address is more likely wrong than the server away
     */
    Duration after(RetryableFailure failure, boolean hasAnswered) {
        if (retrying == null) {
            retrying = new Wait(patience, PAUSES);
        }
        round.add(failure);
        mayHaveHappened |= failure.mayHaveHappened();
        Duration left = Duration.ofNanos(deadline - System.nanoTime());
        if (left.isNegative() || (mayHaveHappened && call.effect() == Effect.EACH_TIME)) {
            throw outcome();
        }
        if (round.size() < members) {
            return Duration.ZERO;
        }
        boolean isHopeless = round.stream()
                        .allMatch(each ->
                                !hasAnswered && (each.fate() == Fate.UNSENT || each.getCause() instanceof SSLException))
                || round.stream().anyMatch(each -> each.fate() == Fate.OUTAGE && call.effect() == Effect.NONE);
        Duration pause = Collections.max(List.of(PAUSES.after(rounds++), failure.retryAfter()));
        if (isHopeless || retrying.isOver() || pause.compareTo(left) >= 0) {
            throw outcome();
        }
        round.clear();
        return Collections.min(List.of(pause, patience));
    }

    /** A member's own words say more than another's silence. */
    private MillraceException outcome() {
        RetryableFailure best = Collections.max(round, Comparator.comparing(RetryableFailure::fate));
        if (!mayHaveHappened
                || call.effect() == Effect.NONE
                || call.method().equals("GET")
                || best.fate() == Fate.OUTAGE) {
            return new MillraceException(best.code(), best.service().orElse(null), best.getMessage(), best.getCause());
        }
        // After a lost answer, a later "nothing was done" would be untrue.
        return Code.UNAVAILABLE.failure(
                "the change may or may not have happened: " + best.getMessage(), best.getCause());
    }
}
