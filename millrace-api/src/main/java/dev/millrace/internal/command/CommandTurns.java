package dev.millrace.internal.command;

import dev.millrace.failure.Code;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Lets a command that has lost a race win the next, against the other commands of this instance. It takes the turns of all that it
 * has read, and whoever would write to any of that waits for it. This only spares retries: the log decides, so every wait is bounded.
 */
final class CommandTurns {

    private static final int STRIPES = 4_096;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Map<Integer, ReentrantLock> turns = new ConcurrentHashMap<>();

    /** Waits for the turns of some names, in one order for all callers, and returns those that it has got. */
    List<Lock> take(Stream<String> names) {
        List<Lock> taken = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            for (int stripe : stripesOf(names)) {
                Lock turn = turns.computeIfAbsent(stripe, first -> new ReentrantLock(true));
                if (turn.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    taken.add(turn);
                }
            }
            return taken;
        } catch (InterruptedException e) {
            taken.forEach(Lock::unlock);
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted, so its command was not stored", e);
        }
    }

    /** Waits for those who have the turns of some names. */
    void giveWay(Stream<String> names) {
        take(names.filter(name -> Optional.ofNullable(turns.get(stripeOf(name)))
                        .filter(ReentrantLock::isLocked)
                        .isPresent()))
                .forEach(Lock::unlock);
    }

    private static int[] stripesOf(Stream<String> names) {
        return names.mapToInt(CommandTurns::stripeOf).distinct().sorted().toArray();
    }

    private static int stripeOf(String name) {
        return Math.floorMod(name.hashCode(), STRIPES);
    }
}
