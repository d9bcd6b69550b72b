package dev.millrace.internal.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.EventIds;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.MappedLog;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.append.AppendMeters;
import dev.millrace.internal.log.append.AppendRequest;
import dev.millrace.internal.log.append.Committer;
import dev.millrace.internal.log.append.GroupWriter;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.log.read.EventFeed;
import dev.millrace.internal.log.read.LogCursor;
import dev.millrace.internal.log.read.LogPages;
import dev.millrace.internal.log.read.PolledSubscription;
import dev.millrace.internal.log.read.PositionCheck;
import dev.millrace.internal.log.read.QueryPages;
import dev.millrace.internal.log.read.SinglePoll;
import dev.millrace.internal.log.read.StoredCriteria;
import dev.millrace.internal.log.read.StreamPages;
import dev.millrace.internal.task.Daemons;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.StreamId;
import dev.millrace.log.Streams;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import dev.millrace.log.VersionConflictException;
import dev.millrace.spi.log.AppendListeners;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogFailures;
import dev.millrace.spi.log.LogStore;
import dev.millrace.task.Registration;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The log, on any store. It starts no thread until appends overlap, one is asynchronous, or a publisher has a subscriber.
 *
 * <p>Up to 100,000 appends and 64 MiB, or an eighth of the heap, may wait for their commit; more are refused with
 * {@code overloaded}. When a commit
 * fails with {@code unavailable}, so do the appends that wait behind it. A blocking append is not ended by an interrupt.
 */
public final class EventLog extends MappedLog implements AutoCloseable {
    private static final int CALLBACK_THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final int WAITING_SCANS = 1_024;
    private static final Duration CALLBACK_DRAIN = Duration.ofSeconds(5);

    private final LogStore store;
    private final RedactedLog reader;

    private final InstantSource clock;
    private final AppendMeters meters;
    private final EventIds ids = new EventIds();
    private final AppendListeners toldOfClose = new AppendListeners();
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("log"));

    /** Completes users' futures, so that their callbacks never run on the committer's thread. */
    private final ForkJoinPool callbacks =
            new ForkJoinPool(CALLBACK_THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

    /** Checks the conditions that take long, while other appends go on. */
    private final ThreadPoolExecutor scans = new ThreadPoolExecutor(
            CALLBACK_THREADS,
            CALLBACK_THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(WAITING_SCANS),
            Daemons.named("conditions"));

    private final Committer committer;
    private final AtomicBoolean isClosed = new AtomicBoolean();
    private volatile Consumer<StreamId> mayAppend = stream -> {};

    /** Takes the store over: nothing else in this process may write to it, and closing the log closes it. */
    public EventLog(LogStore store, InstantSource clock, MeterRegistry meters) {
        this(store, clock, meters, EventMapping.plain());
    }

    /** Takes the store over, and writes and reads with an application's registry and modules. */
    public EventLog(LogStore store, InstantSource clock, MeterRegistry meters, EventMapping mapping) {
        super(mapping);
        this.store = store;
        this.reader = new RedactedLog(store);

        this.clock = clock;
        this.meters = new AppendMeters(meters);
        this.committer = new Committer(new GroupWriter(store, reader, clock, this::submitAfterScan), threads);
        scans.allowCoreThreadTimeOut(true);
    }

    @Override
    public AppendedAll appendAll(List<Append> appends, List<AppendCondition> conditions) {
        return commit(request(appends, conditions));
    }

    /** Appends as {@link #appendAll} does, to {@link SystemStreams} too. The events are stored as they are given. */
    public AppendedAll appendOwn(List<Append> appends, List<AppendCondition> conditions) {
        long now = clock.millis();
        return commit(new AppendRequest(appends, () -> ids.next(now)).onlyIf(conditions, mapping));
    }

    /** Appends another log's events, in order, with the versions and times of recording that they had there. It is safe to repeat. */
    public void restore(List<Event> events) {
        events.forEach(event -> SystemStreams.ofUser(event.stream().value()));
        try {
            commit(AppendRequest.ofCopies(events, first -> first.version().value() - 1));
        } catch (VersionConflictException streamIsShortened) {
            // Retention may have deleted what an earlier restore wrote, so ids cannot tell what is in.
            Map<StreamId, Long> lasts = new HashMap<>();
            events.forEach(event -> lasts.computeIfAbsent(
                    event.stream(),
                    stream -> last(stream.value())
                            .map(last -> last.version().value())
                            .orElse(Batch.NO_VERSION)));
            List<Event> missing = events.stream()
                    .filter(event -> event.version().value() > requireNonNull(lasts.get(event.stream())))
                    .toList();
            if (!missing.isEmpty()) {
                commit(AppendRequest.ofCopies(missing, first -> requireNonNull(lasts.get(first.stream()))));
            }
        }
    }

    /** Returns what the engine reads the log through. */
    public RedactedLog reader() {
        return reader;
    }

    /** Returns the store, for all but {@link LogStore#write} and {@link LogStore#inspect}. */
    public LogStore store() {
        return store;
    }

    private AppendedAll commit(AppendRequest request) {
        long start = System.nanoTime();
        if (request.mayScan()) {
            request.checkAhead(reader);
        }
        committer.submit(request, true);
        try {
            AppendedAll answer = request.answer().join();
            if (request.isUsers()) {
                meters.record(start, answer);
            }
            return answer;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Either outcome is passed on.
    public CompletableFuture<AppendedAll> appendAllAsync(List<Append> appends, List<AppendCondition> conditions) {
        long start = System.nanoTime();
        var result = new CompletableFuture<AppendedAll>();
        try {
            AppendRequest request = request(appends, conditions);
            request.answer()
                    .whenCompleteAsync(
                            (answer, failure) -> {
                                if (failure == null) {
                                    meters.record(start, answer);
                                    result.complete(answer);
                                } else {
                                    result.completeExceptionally(failure);
                                }
                            },
                            this::callBack);
            if (request.mayScan()) {
                submitAfterScan(request);
            } else {
                committer.submit(request, false);
            }
        } catch (MillraceException refusal) {
            result.completeExceptionally(refusal);
        }
        return result;
    }

    @Override
    public Page<Version> read(String stream, Range<Version> range) {
        Page<Version> page = ReadScope.run(() -> LogPages.ofStream(reader, SystemStreams.ofUser(stream), range));
        return new Page<>(page.events().stream().map(mapping::present).toList(), page.next(), page.end());
    }

    @Override
    public Page<Position> readAll(Filter filter, Range<Position> range) {
        Position from = range.from();
        if (from != null && !from.equals(Position.END) && range.direction() == Direction.FORWARD) {
            // Afterwards, since the read is what finds out that the log has been put back.
            Page<Position> page = pageOfLog(filter, range);
            PositionCheck.check(reader, from);
            return page;
        }
        return pageOfLog(filter, range);
    }

    @Override
    public Matches query(Criteria query, Position after, int limit) {
        Limits.checkPageItems(limit);
        Matches page =
                ReadScope.run(() -> QueryPages.ofQuery(reader, new StoredCriteria(query, mapping), after, limit));
        return new Matches(page.events().stream().map(mapping::present).toList(), page.head(), page.end());
    }

    @Override
    public Optional<Event> event(String stream, Version version) {
        return first(stream, version, Direction.FORWARD)
                .filter(event -> event.version().equals(version));
    }

    @Override
    public Optional<Event> last(String stream) {
        return first(stream, new Version(Long.MAX_VALUE), Direction.BACKWARD);
    }

    @Override
    public Streams streams(String prefix, String containing, @Nullable String cursor, int limit) {
        return ReadScope.run(() -> StreamPages.of(store, prefix, containing, cursor, limit));
    }

    @Override
    public Position head() {
        return reader.head();
    }

    @Override
    public void skipPositions() {
        store.skipPositions();
    }

    @Override
    public Subscription subscribe(Position after, Filter filter) {
        if (isClosed.get()) {
            throw LogFailures.closed();
        }
        PositionCheck.check(reader, after);
        var cursor = new LogCursor(reader, after, filter, mapping);
        cursor.checkNothingMissed();
        return new PolledSubscription(cursor, this::onChange);
    }

    @Override
    public Flow.Publisher<Event> publisher(Position after, Filter filter) {
        return subscriber -> new EventFeed(new LogCursor(reader, after, filter, mapping), threads, isClosed::get)
                .start(subscriber, this::onChange);
    }

    /** Does what {@code ClientSupport.poll} does. */
    public Matches poll(Filter filter, Position after, Position since, Duration patience) {
        return SinglePoll.of(new LogCursor(reader, after, filter, mapping).forgiving(since), patience, this::onChange);
    }

    /** Finishes the appends already taken, closes the store, and fails live readers with {@code closed}. */
    @Override
    public void close() {
        if (isClosed.getAndSet(true)) {
            return;
        }
        scans.shutdown();
        awaitEnd(scans);
        committer.close();
        try {
            callbacks.shutdown();
            awaitEnd(callbacks);
            store.close();
        } finally {
            toldOfClose.tell();
            threads.shutdown();
        }
    }

    /** Sets what throws if users may not append to a stream. */
    public void guardStreams(Consumer<StreamId> mayAppend) {
        this.mayAppend = mayAppend;
    }

    private static void awaitEnd(ExecutorService pool) {
        try {
            if (ForkJoinTask.getPool() != pool) {
                pool.awaitTermination(CALLBACK_DRAIN.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Page<Position> pageOfLog(Filter filter, Range<Position> range) {
        Predicate<Event> test = event -> mapping.select(filter, event) != null;
        Page<Position> page = ReadScope.run(() -> !filter.tags().isEmpty() && range.direction() == Direction.FORWARD
                ? QueryPages.ofTags(reader, mapping.toStored(filter), test, range)
                : LogPages.ofLog(reader, filter.equals(Filter.ALL) ? null : test, range));
        return new Page<>(page.events().stream().map(mapping::present).toList(), page.next(), page.end());
    }

    /** A request whose scan outlasts the closing of the log is answered after the pool has gone. */
    private void callBack(Runnable answer) {
        try {
            callbacks.execute(answer);
        } catch (RejectedExecutionException isClosed) {
            answer.run();
        }
    }

    private void submitAfterScan(AppendRequest request) {
        try {
            scans.execute(() -> {
                try {
                    request.checkAhead(reader);
                    committer.submit(request, false);
                } catch (RuntimeException | Error failure) {
                    request.answer().completeExceptionally(failure);
                }
            });
        } catch (RejectedExecutionException e) {
            request.answer()
                    .completeExceptionally(
                            isClosed.get()
                                    ? LogFailures.closed()
                                    : Code.OVERLOADED.failure(
                                            "too many appends wait for their conditions to be checked, and this one was not written; try again shortly"));
        }
    }

    private AppendRequest request(List<Append> appends, List<AppendCondition> conditions) {
        long now = clock.millis();
        for (Append append : appends) {
            if (SystemStreams.has(append.stream())) {
                SystemStreams.ofUser(append.stream().value());
            }
            mayAppend.accept(append.stream());
        }
        return new AppendRequest(appends.stream().map(mapping::toStored).toList(), () -> ids.next(now))
                .onlyIf(conditions, mapping);
    }

    private Optional<Event> first(String stream, Version from, Direction direction) {
        return reader.readStream(SystemStreams.ofUser(stream), from, direction, 1, Limits.EVENT_BYTES).stream()
                .findFirst()
                .map(mapping::present);
    }

    private Registration onChange(Runnable listener) {
        Registration appends = store.onAppend(listener);
        Registration close = toldOfClose.add(listener);
        return () -> {
            appends.close();
            close.close();
        };
    }
}
