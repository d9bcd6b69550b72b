package dev.millrace.internal.view.read;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.log.read.PositionCheck;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.LocalDefinitions;
import dev.millrace.internal.view.catalog.ViewCatalog;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/** Directs each read to the generation that it can use, mostly the live one, and waits until that can answer it in full. */
public final class ReadRouter {
    /** Other members' progress raises no signal here, so a waiting read also looks again after a growing pause. */
    private static final Backoff PAUSES = Backoff.ofMillis(1, 50);

    private static final long CATALOG_INTERVAL_NANOS = 25_000_000;

    private final ReadServices services;
    private final LogReader log;
    private final Signal progress;

    private final ViewCatalog catalog;
    private final LocalDefinitions definitions;
    private final BooleanSupplier storeIsUp;
    private final Function<String, Optional<String>> failures;
    private final Map<String, LiveGeneration> serving = new ConcurrentHashMap<>();
    /** The generations that are read although they are not live, by their indexes' names. */
    private final Map<String, LiveGeneration> beside = new ConcurrentHashMap<>();

    private volatile boolean closed;

    /** One try at a read. */
    public interface Attempt<R> {
        /**
         * Returns the answer, or nothing if the copy cannot give it yet.
         *
         * @param askStore whether it is time to ask the store about other members' progress
         */
        Optional<R> read(LiveGeneration live, ViewEntry entry, Position asked, boolean askStore);
    }

    public ReadRouter(
            ReadServices services,
            ViewCatalog catalog,
            LocalDefinitions definitions,
            Function<String, Optional<String>> failures) {
        this.services = services;
        this.log = services.log();
        this.progress = services.progress();
        this.catalog = catalog;
        this.definitions = definitions;
        this.storeIsUp = services.storeIsUp();
        this.failures = failures;
    }

    LocalDefinitions definitions() {
        return definitions;
    }

    ReadServices services() {
        return services;
    }

    /** Returns the record of a view that exists, asking the catalog if this member has not heard of it. */
    public ViewEntry entry(String view) {
        if (closed) {
            throw Code.CLOSED.failure("Millrace has been closed");
        }
        ViewEntry entry = catalog.cached(view);
        if (entry.live() == null && Names.isName(view)) {
            entry = catalog.read(view);
        }
        entry.requireLive();
        return entry;
    }

    public LiveGeneration serving(ViewEntry entry, Generation generation) {
        boolean isLive = generation.number() == entry.requireLive().number();
        Map<String, LiveGeneration> known = isLive ? serving : beside;
        String name = isLive ? entry.name() : generation.index();
        Predicate<LiveGeneration> fits = each -> each.isCurrent() && isSameCopies(each.generation(), generation);
        LiveGeneration current = known.get(name);
        if (current != null && fits.test(current)) {
            return current;
        }
        beside.values().removeIf(each -> !isActive(each.generation()));
        return known.compute(
                name,
                (same, old) -> old != null && fits.test(old)
                        ? old
                        : new LiveGeneration(services, generation, old != null && old.isCurrent() ? old : null));
    }

    public <R> R read(String view, ReaderType<?> type, After after, Part part, Attempt<R> attempt) {
        Duration patience = after.position() == null ? catchUpSource(view, part, after.patience()) : after.patience();
        Position asked = after.position() == null ? log.head() : after.position();
        if (after.position() != null) {
            PositionCheck.check(log, asked);
        }
        long askedCatalog = System.nanoTime();
        boolean askStore = false;
        var wait = new Wait(progress, patience, PAUSES);
        while (true) {
            ViewEntry entry = entry(view);
            boolean isLast = askStore && wait.isOver();
            for (Generation generation : type.choose(entry)) {
                Optional<R> answer = attemptOnce(entry, generation, asked, askStore, isLast, attempt);
                // An answer from a generation that has just been replaced may be ahead of the one that follows it.
                if (answer.isPresent() && (isLast || isStillChosen(view, type, generation))) {
                    return answer.get();
                }
            }
            if (isLast) {
                throw type.choose(entry).contains(entry.live())
                        ? notCaughtUp(entry, part, asked)
                        : notBuilt(entry, type);
            }
            boolean wasWoken = wait.pause();
            long now = System.nanoTime();
            boolean isCatalogDue = now - askedCatalog >= CATALOG_INTERVAL_NANOS || wait.isOver();
            askStore = isCatalogDue || !wasWoken;
            // A store that is known to be down would keep the read far beyond its patience.
            if (isCatalogDue && storeIsUp.getAsBoolean()) {
                askedCatalog = now;
                lookForSwitch(view);
            }
        }
    }

    public void close() {
        closed = true;
        progress.raise();
    }

    /** Returns the patience that is left. */
    private Duration catchUpSource(String view, Part part, Duration patience) {
        long start = System.nanoTime();
        Generation live = entry(view).requireLive();
        Filter filter = live.outline().filter();
        if (part == Part.SEARCH && services.sources().nameOf(filter).isPresent()) {
            // The change may reach the indexer before the source has said that there are no more.
            services.storage().of(live).expectSearch();
        }
        services.sources().catchUp(filter, patience);
        return patience.minusNanos(System.nanoTime() - start);
    }

    private <R> Optional<R> attemptOnce(
            ViewEntry entry,
            Generation generation,
            Position asked,
            boolean askStore,
            boolean isLast,
            Attempt<R> attempt) {
        try {
            LiveGeneration live = serving(entry, generation);
            return live.isSound()
                    ? attempt.read(live, entry, asked, askStore && storeIsUp.getAsBoolean())
                    : Optional.empty();
        } catch (MillraceException e) {
            if (isLast || !mayPass(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Returns whether a failure is one that passes by itself: a service is down, or an index is being made again. */
    static boolean mayPass(MillraceException failure) {
        return failure.code() == Code.UNAVAILABLE || failure.code() == Code.INDEX_MISSING;
    }

    private boolean isStillChosen(String view, ReaderType<?> type, Generation generation) {
        ViewEntry now = catalog.cached(view);
        for (Generation each : now.live() == null ? List.<Generation>of() : type.choose(now)) {
            if (isSameCopies(each, generation)) {
                return true;
            }
        }
        return false;
    }

    private boolean isActive(Generation generation) {
        return catalog.cached(ViewCatalog.keyOf(generation.outline().name())).active().stream()
                .anyMatch(each -> isSameCopies(each, generation));
    }

    private static boolean isSameCopies(Generation one, Generation other) {
        return one.number() == other.number() && one.grid().equals(other.grid());
    }

    /** The generation may be standing still because another member has switched. */
    private void lookForSwitch(String view) {
        try {
            catalog.read(view);
        } catch (MillraceException e) {
            if (e.code() != Code.UNAVAILABLE) {
                throw e;
            }
        }
    }

    private MillraceException notBuilt(ViewEntry entry, ReaderType<?> type) {
        String cure = type.choose(entry).isEmpty()
                ? "no generation of this reader's version follows the log; read with the newest version that this"
                        + " member has declared"
                : "this reader's own version has not caught up; "
                        + failures.apply(entry.name())
                                .orElse("wait until the member is ready, or resume what is paused. With convertingFrom,"
                                        + " reads by key are answered meanwhile");
        return Code.NOT_CAUGHT_UP.failure(
                "version " + entry.requireLive().outline().version() + " of view " + entry.name()
                        + " is live, whose documents are of another type, and " + cure);
    }

    private MillraceException notCaughtUp(ViewEntry entry, Part part, Position asked) {
        String fault = asked.equals(Position.START) ? "did not catch up" : "did not reach position " + asked;
        return Code.NOT_CAUGHT_UP.failure(describeLag(entry, part, fault + " in time"));
    }

    String describeLag(ViewEntry entry, Part part, String fault) {
        String copy = part == Part.SEARCH ? "the search index" : "the documents";
        String cure = entry.pace(part).paused() || entry.pace(Part.GRID).paused()
                ? "it is paused, so resume it"
                : failures.apply(entry.name()).orElse("wait longer, or see the view's status for its lag");
        return copy + " of view " + entry.name() + " " + fault + "; " + cure;
    }
}
