package dev.millrace.internal.catalog;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A record of the catalog that names one holder, who writes it again every few seconds. It passes to another once it has
 * been released, or that other has seen it unchanged for ten seconds, so no two clocks are ever compared. For one thread.
 */
public final class Lease {
    public static final Duration SILENCE = Duration.ofSeconds(10);

    private static final String NOBODY = "";

    private final Records<String> records;
    private final String name;

    private final InstantSource clock;
    private volatile Records.Read<String> seen = Records.Read.absent(NOBODY);
    private Instant seenAt;

    /** The id under which this process last took it. */
    private volatile @Nullable String taken;

    public Lease(Catalog catalog, String name, InstantSource clock) {
        this.records = new Records<>(catalog, new LeaseFormat());
        this.name = name;

        this.clock = clock;
        this.seenAt = clock.instant();
    }

    /**
     * Takes or renews the lease if it may, and returns who then holds it.
     *
     * @param self this process's present id. A member gets a new one when it comes back from a freeze or a split
     * @param hasGone says of another holder whether it is known to have gone, so that there is no need to wait
     */
    public String renew(String self, Predicate<String> hasGone) {
        while (true) {
            Records.Read<String> now = look();
            String holder = now.value();
            boolean isFree = holder.equals(self)
                    || holder.equals(taken)
                    || holder.equals(NOBODY)
                    || hasBeenSilent()
                    || hasGone.test(holder);
            if (!isFree) {
                return holder;
            }
            Optional<Records.Read<String>> written = records.replace(name, now, self);
            if (written.isPresent()) {
                seen = written.get();
                taken = self;
                return self;
            }
        }
    }

    /** Returns whether nobody holds it, without taking it. */
    public boolean isReleased() {
        return look().value().equals(NOBODY);
    }

    /** Returns whether this has seen it unchanged for so long that it could pass to another, without taking it. */
    public boolean isSilent() {
        look();
        return hasBeenSilent();
    }

    /** Releases it for a holder that this has seen to be silent, so that nobody else need wait for that. */
    public void releaseIfSilent() {
        if (hasBeenSilent() && !seen.value().equals(NOBODY)) {
            records.replace(name, seen, NOBODY);
        }
    }

    /** Lets the next process take over at once. */
    public void release() {
        Records.Read<String> last = seen;
        if (last.value().equals(taken)) {
            records.replace(name, last, NOBODY);
        }
    }

    private Records.Read<String> look() {
        Records.Read<String> now = records.get(name, NOBODY, seen);
        if (now.stamp() != seen.stamp()) {
            seenAt = clock.instant();
        }
        seen = now;
        return now;
    }

    private boolean hasBeenSilent() {
        return clock.instant().isAfter(seenAt.plus(SILENCE));
    }

    private static final class LeaseFormat implements RecordFormat<String> {
        private record StoredLease(String holder) {}

        @Override
        public Object encode(String holder) {
            return new StoredLease(holder);
        }

        @Override
        public String decode(Json stored) {
            return stored.as(StoredLease.class).holder;
        }

        @Override
        public String migrate(Json stored) {
            return stored.as(String.class);
        }
    }
}
