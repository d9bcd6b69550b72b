package dev.millrace.internal.source;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.Lease;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import dev.millrace.spi.source.Source;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what operators ask of one source. */
record SourceOperator(Sources sources, SourceServices services, SourceEntry entry) implements SourceControl {
    private static final Logger LOG = LoggerFactory.getLogger(SourceOperator.class);
    private static final Backoff RELEASE_POLL = Backoff.ofMillis(5, 200);

    @Override
    public SourceStatus status() {
        services.registry().refresh();
        return sources.statusOf(
                services.registry().active(entry.name()).orElseThrow(() -> Sources.notFound(entry.name())));
    }

    @Override
    public SourceStatus pause() {
        return change(old -> old.withPause(true));
    }

    @Override
    public SourceStatus resume() {
        return change(old -> old.withPause(false));
    }

    @Override
    public SourceStatus rescan() {
        return change(SourceEntry::plusRescan);
    }

    @Override
    public void drop() {
        if (!sources.declares(entry.name()) && !isRunElsewhere()) {
            services.registry().update(entry, SourceEntry::asDropped);
            LOG.warn(
                    "Source {} is dropped, but no longer declared, so nothing was removed from its database. In PostgreSQL, look for a replication slot and a publication whose names begin with millrace_",
                    entry.name());
            return;
        }
        Source source = sources.requireDeclared(entry.name(), "drop it");
        SourceEntry dropped = services.registry().update(entry, SourceEntry::asDropped);
        sources.wake();
        if (services.registry().refresh().values().stream()
                .anyMatch(other -> !other.dropped() && other.database().equals(dropped.database()))) {
            return;
        }
        // Whoever runs it would make again what is removed.
        Lease lease = services.registry()
                .leaseOf(dropped.database(), services.scheduler().clock());
        var wait = new Wait(Lease.SILENCE.multipliedBy(2), RELEASE_POLL);
        while (!lease.isReleased() && !lease.isSilent() && !wait.isOver()) {
            wait.pause();
        }
        try {
            source.remove(services.owner());
        } catch (MillraceException e) {
            // It stays listed, so that the drop can be tried again.
            services.registry()
                    .update(
                            entry,
                            old -> old.declaredIn(old.database(), old.hasRows()).withPause(entry.paused()));
            throw e;
        }
    }

    private boolean isRunElsewhere() {
        return sources.isFollowedByAnyone(entry)
                && !DatabaseFollower.UNDECLARED.equals(
                        services.registry().report(entry.name()).error());
    }

    private SourceStatus change(UnaryOperator<SourceEntry> change) {
        SourceEntry changed = services.registry().update(entry, change);
        sources.wake();
        return sources.statusOf(changed);
    }
}
