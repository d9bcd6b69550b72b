package dev.millrace.internal.client;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.event.EventIds;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.MappedLog;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.EventJson;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Streams;
import dev.millrace.log.Subscription;
import dev.millrace.log.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server's log. The server knows nothing of the application's aliases, so it is asked for a type under all its names, and
 * what it gives is selected here once more.
 */
final class RemoteLog extends MappedLog {
    /** A whole number in a request has up to 18 digits. */
    private static final long HIGHEST_VERSION = 999_999_999_999_999_999L;

    private static final int MOST_FALSE_MATCHES = 20;

    private final Server server;
    private final Executor threads;
    private final LogRequests requests;
    private final EventIds ids = new EventIds();
    private final AppendQueue queue;

    record Head(Position position, long erasures, String log) {}

    private record Results(List<Appended> results) {}

    private record EventPage<P>(
            List<EventJson> events, @Nullable P next, boolean end) {}

    private record MatchPage(List<EventJson> events, Position head, boolean end) {}

    RemoteLog(Server server, EventMapping mapping) {
        super(mapping);
        this.server = server;
        this.threads = server.threads();
        this.requests = new LogRequests(mapping);
        this.queue = new AppendQueue(this::send, threads);
    }

    @Override
    public AppendedAll appendAll(List<Append> appends, List<AppendCondition> conditions) {
        var stamped = StampedAppend.of(appends, conditions, mapping, ids);
        queue.awaitEarlier();
        return stamped.answer(send(stamped.appends(), stamped.conditions()));
    }

    @Override
    public CompletableFuture<AppendedAll> appendAllAsync(List<Append> appends, List<AppendCondition> conditions) {
        try {
            return queue.add(StampedAppend.of(appends, conditions, mapping, ids));
        } catch (MillraceException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    @Override
    public Matches query(Criteria query, Position after, int limit) {
        Limits.checkPageItems(limit);
        List<Event> found = new ArrayList<>();
        for (Position from = after; ; ) {
            ApiCall call = Server.post("events", "query")
                    .withBody(Map.of("query", requests.of(query), "after", from, "limit", limit - found.size()))
                    .withEffect(ApiCall.Effect.NONE);
            MatchPage page = server.read(server.scanning(call), MatchPage.class);
            List<Event> exact = page.events.stream()
                    .map(EventJson::toEvent)
                    .filter(event -> mapping.matches(query, event.stream().value(), event.type(), event.tags()))
                    .map(mapping::present)
                    .toList();
            found.addAll(exact);
            if (page.end || exact.size() == page.events.size()) {
                return new Matches(List.copyOf(found), page.head, page.end);
            }
            from = page.head;
        }
    }

    @Override
    public Page<Version> read(String stream, Range<Version> range) {
        Version from = range.from();
        ApiCall call = paged(
                Server.get("streams", checked(stream)),
                range.direction(),
                from == null ? null : spell(from),
                range.limit());
        Optional<EventPage<Long>> page = server.find(call, EventPage.class, Long.class);
        if (page.isEmpty() || page.get().events.isEmpty()) {
            return new Page<>(
                    List.of(),
                    range.direction() == Direction.FORWARD ? Objects.requireNonNullElse(from, Version.FIRST) : null,
                    true);
        }
        Long next = page.get().next;
        return new Page<>(
                page.get().events.stream().map(this::present).toList(),
                next == null ? null : new Version(next),
                page.get().end);
    }

    @Override
    public Page<Position> readAll(Filter filter, Range<Position> range) {
        List<Event> found = new ArrayList<>();
        for (Position from = range.from(); ; ) {
            ApiCall call = paged(
                    requests.filtered(Server.get("events"), filter),
                    range.direction(),
                    from,
                    range.limit() - found.size());
            EventPage<Position> page = server.read(server.scanning(call), EventPage.class, Position.class);
            List<Event> exact = select(filter, page.events);
            found.addAll(exact);
            if (page.end || exact.size() == page.events.size()) {
                return new Page<>(List.copyOf(found), page.next, page.end);
            }
            from = page.next;
        }
    }

    @Override
    public Optional<Event> event(String stream, Version version) {
        return one(stream, spell(version));
    }

    @Override
    public Optional<Event> last(String stream) {
        return one(stream, "last");
    }

    @Override
    public Streams streams(String prefix, String containing, @Nullable String cursor, int limit) {
        return server.read(
                server.scanning(Server.paged(
                        Server.get("streams").with("prefix", prefix).with("containing", containing), cursor, limit)),
                Streams.class);
    }

    @Override
    public Position head() {
        return headAndErasures().position;
    }

    @Override
    public void skipPositions() {
        server.send(Server.post("head", "skip"));
    }

    @Override
    public Subscription subscribe(Position after, Filter filter) {
        server.http().checkWanted();
        var cursor = new RemoteCursor(this, server.http(), filter, after);
        if (!after.equals(Position.START)) {
            // This refuses a position that the log cannot go on from.
            cursor.fetch(Duration.ZERO);
        }
        return new RemoteSubscription(cursor, this::head, threads);
    }

    @Override
    public Flow.Publisher<Event> publisher(Position after, Filter filter) {
        return PulledFeed.publisher(
                () -> new RemoteCursor(this, server.http(), filter, after).oneByOne(), server.http(), threads);
    }

    Head headAndErasures() {
        return server.read(Server.get("head").with("erasures", true), Head.class);
    }

    /** Reads what follows a position, and waits on the server if nothing does. */
    Matches poll(Filter filter, String logId, Position after, Position since, Duration patience) {
        ApiCall call = requests.filtered(Server.get("events", "next"), filter)
                .with("after", after)
                .with("since", since)
                .with("log", logId);
        MatchPage page =
                server.read(Server.waiting(call, patience).withEffect(ApiCall.Effect.IDEMPOTENT), MatchPage.class);
        return new Matches(select(filter, page.events), page.head, page.end);
    }

    Event present(EventJson stored) {
        return mapping.present(stored.toEvent());
    }

    void close() {
        queue.close();
    }

    private List<Appended> send(List<Append> appends, List<AppendCondition> given) {
        List<AppendCondition> conditions = given;
        for (int tries = 1; ; tries++) {
            try {
                ApiCall call = Server.post("events")
                        .withBody(requests.of(appends, conditions))
                        .withEffect(ApiCall.Effect.IDEMPOTENT);
                return server.<Results>read(call, Results.class).results;
            } catch (ConditionFailedException e) {
                List<AppendCondition> tried = conditions;
                boolean mayBeFalse = !mapping.events().aliases().isEmpty() && tries < MOST_FALSE_MATCHES;
                conditions = mayBeFalse
                        ? given.stream()
                                .map(each -> checkedToHead(each).orElseThrow(() -> e))
                                .toList()
                        : tried;
                if (conditions.equals(tried)) {
                    throw e;
                }
            }
        }
    }

    /**
     * Returns a condition that begins at the head, or nothing if it does not hold up to there. The server may have refused
     * it for an event that has an earlier name of one of its types, in a stream where that name means another type.
     */
    private Optional<AppendCondition> checkedToHead(AppendCondition condition) {
        if (!(condition instanceof AppendCondition.NoMatch noMatch)) {
            return Optional.of(condition);
        }
        Matches later = query(noMatch.query(), noMatch.after(), 1);
        // An erasure fails a condition that rests on an earlier read, and must not be skipped over.
        boolean holds = later.events().isEmpty()
                && (noMatch.after().equals(Position.START)
                        || new RemoteErasures(server)
                                .list(null, 1).stream()
                                        .noneMatch(last -> last.position().isAfter(noMatch.after())));
        return holds ? Optional.of(AppendCondition.noMatch(noMatch.query(), later.head())) : Optional.empty();
    }

    private Optional<Event> one(String stream, String version) {
        return server.<EventJson>find(Server.get("streams", checked(stream), version), EventJson.class)
                .map(this::present);
    }

    private List<Event> select(Filter filter, List<EventJson> stored) {
        return stored.stream()
                .flatMap(event -> Stream.ofNullable(mapping.select(filter, event.toEvent())))
                .toList();
    }

    private static ApiCall paged(ApiCall call, Direction direction, @Nullable Object from, int limit) {
        return call.with("direction", Server.spell(direction))
                .with("from", from)
                .with("limit", limit);
    }

    private static String checked(String stream) {
        return Names.checkId("stream id", stream);
    }

    private static String spell(Version version) {
        return Long.toString(Math.min(version.value(), HIGHEST_VERSION));
    }
}
