package dev.millrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One database's sources, from when this member takes them over until it gives them up or is fenced. For one thread. */
final class DatabaseRun {
    private final List<Source> sources;
    private final Source.Owner owner;
    private final WriteQueue queue;
    private final long rewinds;
    private final Map<String, SourceRun> runs = new LinkedHashMap<>();
    private volatile @Nullable Feed feed;
    private Map<String, String> confirmed = Map.of();

    /** Fences whoever ran the sources before. */
    DatabaseRun(List<Source> sources, SourceServices services, Runnable checkGoesOn) {
        this.sources = sources;
        this.owner = services.owner();
        this.queue = new WriteQueue(services.scheduler().errands());
        this.rewinds = services.log().reader().rewinds();
        var recent = new RecentRows();
        for (Source source : sources) {
            var writer = new SourceWriter(
                    services.log(),
                    source.name(),
                    source.keep(),
                    services.registry().report(source.name()),
                    () -> source.tokenAfter(found -> services.log().allLastEvents(source.name(), found)),
                    recent,
                    services.meters().eventsOf(source.name()));
            runs.put(source.name(), new SourceRun(source, services.log(), writer, queue, checkGoesOn));
        }
    }

    /** Returns whether it still runs these sources, on a log that has lost nothing. */
    boolean isFor(List<Source> wanted, long rewindsNow) {
        return sources.equals(wanted) && rewinds == rewindsNow;
    }

    boolean isConnected() {
        return feed != null;
    }

    /** Any thread may call this, and the getters of what it returns. */
    Map<String, SourceRun> runs() {
        return runs;
    }

    /**
     * Polls once, and returns whether there was anything to do.
     *
     * @param durable the tokens that the log's store has
     */
    boolean step(Map<String, SourceEntry> entries, Map<String, Long> localAsks, Map<String, String> durable) {
        queue.check();
        Feed open = openFeed();
        if (!durable.equals(confirmed)) {
            open.confirm(durable);
            confirmed = durable;
        }
        boolean isBusy = false;
        Set<String> paused = new HashSet<>();
        for (Map.Entry<String, SourceRun> each : runs.entrySet()) {
            SourceEntry entry = requireNonNull(entries.get(each.getKey()));
            isBusy |= each.getValue().prepare(open, entry, requireNonNull(localAsks.get(entry.name())));
            if (entry.paused()) {
                paused.add(entry.name());
            }
        }
        for (Map.Entry<String, Changes> news : open.poll(paused).entrySet()) {
            isBusy |=
                    requireNonNull(runs.get(news.getKey())).take(open, news.getValue(), paused.contains(news.getKey()));
        }
        if (open.isOutdated()) {
            disconnect(false);
        }
        return isBusy;
    }

    /** Closes the feed, and returns whether the writers can go on with another. */
    boolean disconnect(boolean isLeaving) {
        Feed open = feed;
        feed = null;
        try (open) {
            if (open != null && isLeaving) {
                open.leave();
            }
        }
        return queue.settle();
    }

    /** Any thread may call this. */
    void abort() {
        Feed open = feed;
        if (open != null) {
            open.abort();
        }
    }

    private Feed openFeed() {
        Feed open = feed;
        if (open == null) {
            queue.drain();
            Map<String, String> tokens = new HashMap<>();
            runs.forEach((name, run) -> Optional.ofNullable(run.rewind()).ifPresent(token -> tokens.put(name, token)));
            open = sources.get(0).follow(sources, tokens, owner);
            feed = open;
            confirmed = Map.of();
        }
        return open;
    }
}
