package dev.millrace.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.RowReader;
import dev.millrace.spi.source.Source;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one database's sources through one slot. It hands out a change only once other sessions can see it, and has a
 * source scanned whenever the slot cannot vouch for all that happened since its token.
 */
final class PostgresFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresFeed.class);
    private static final Set<String> ADVISED = ConcurrentHashMap.newKeySet();

    private static final int CHANGES_PER_POLL = 4 * Feed.MOST_RECORDS;
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long REVIEW_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int REVIEWS_PER_RETRY = 3;

    private static final String OPEN_TRANSACTIONS =
            "it waits for the transactions that were open in PostgreSQL when it began; end any that is stuck";
    private static final String NOT_VISIBLE =
            "a commit in PostgreSQL is not visible yet; check that its synchronous standby is running";

    private final Map<String, SourceSession> sessions = new ConcurrentHashMap<>();
    private final Map<String, FollowedTable> followed = new LinkedHashMap<>();
    private final Map<PostgresSource, String> faults = new HashMap<>();
    private final List<PostgresSource> sources;
    private final Publication publication;
    private final SourceSession control;
    private final ReplicationSlot slot;
    private final PgOutput output = new PgOutput(oid ->
            followed.values().stream().flatMap(table -> table.watch().of(oid)).toList());
    private final boolean isKept;
    private final String publicationName;
    private final @Nullable SlotStream stream;
    private final long opened = System.nanoTime();

    private boolean hasSaidItWaits;
    private boolean isOutdated;

    /** Whether the last poll brought no change. */
    private boolean wasQuiet;

    private long reviewedAt = opened;
    private int reviews;
    private @Nullable Long invisibleSince;

    private long durable;

    /** No commit below this still waits for a standby. */
    private long settled;

    private long unsettled;
    private long unsettledBelow;

    PostgresFeed(List<PostgresSource> sources, Map<String, String> tokens, Source.Owner owner) {
        try {
            this.sources = sources;
            this.publication = new Publication(owner);
            this.control = sessionOf(sources.get(0));
            this.slot = control.call(connection -> ReplicationSlot.of(connection, owner));
            tokens.values().stream()
                    .flatMap(token -> FollowedTable.Token.parse(token).stream())
                    .map(FollowedTable.Token::slot)
                    .filter(former -> !former.equals(slot.name()))
                    .distinct()
                    .forEach(former -> control.run(connection -> ReplicationSlot.dropFormer(connection, former)));
            SlotReview review = control.call(connection -> SlotReview.of(connection, slot));
            this.isKept = review.isBounded();
            sources.forEach(source -> plan(source).ifPresent(table -> followed.put(source.name(), table)));
            List<TableShape> tables = followed.values().stream()
                    .flatMap(table -> table.tables().stream())
                    .toList();
            this.publicationName = control.call(connection -> publication.ensure(connection, tables));
            if (followed.isEmpty()) {
                control.run(slot::drop);
                this.stream = null;
            } else {
                SourceSession replication = sources.get(0)
                        .login
                        .sharedBy(sources.stream().map(Source::name).toList())
                        .connectForReplication();
                sessions.put("replication", replication);
                this.stream = new SlotStream(replication);
                resume(stream, tokens, review);
            }
        } catch (RuntimeException | Error e) {
            abort();
            throw e;
        }
    }

    @Override
    public Map<String, Changes> poll(Set<String> paused) {
        if (System.nanoTime() - reviewedAt >= REVIEW_NANOS) {
            review();
        }
        Map<String, Changes> news = new HashMap<>();
        faults.forEach((source, fault) -> news.put(source.name(), Changes.waitingFor(fault)));
        if (stream == null || isOutdated) {
            return news;
        }
        if (!stream.isStarted()) {
            begin(stream, news);
            return news;
        }
        boolean isCaughtUp = invisibleSince == null && receive(stream);
        boolean needsSnapshot =
                !output.transactions().isEmpty() || followed.values().stream().anyMatch(FollowedTable::awaitsScan);
        Visibility visibility = needsSnapshot ? control.briefly(Visibility::now) : null;
        if (visibility != null && !output.transactions().stream().allMatch(visibility::sees)) {
            long since = Objects.requireNonNullElseGet(invisibleSince, System::nanoTime);
            invisibleSince = since;
            if (System.nanoTime() - since >= REVIEW_NANOS) {
                followed.keySet().forEach(name -> news.put(name, Changes.waitingFor(NOT_VISIBLE)));
            }
            return news;
        }
        invisibleSince = null;
        output.clear();
        followed.forEach((name, table) -> {
            if (table.mayGoOn(visibility)) {
                news.put(name, table.take(stream.received(), paused.contains(name), isCaughtUp));
            } else {
                table.watch().discard();
                if (System.nanoTime() - opened >= REVIEW_NANOS) {
                    news.put(name, Changes.waitingFor(OPEN_TRANSACTIONS));
                }
            }
        });
        return news;
    }

    @Override
    public RowReader rows(String source) {
        return requireNonNull(followed.get(source)).rows();
    }

    /** The schema is looked at after the position, so that a change of schema before the mark is never missed. */
    @Override
    public void mark(String source) {
        FollowedTable table = followed.get(source);
        if (table != null && stream != null) {
            table.mark(control.briefly(SlotReview::present));
            if (stream.isStarted()) {
                stream.ping();
            }
            isOutdated |= !table.isAsPlanned(publicationName);
        }
    }

    @Override
    public void confirm(Map<String, String> tokens) {
        if (stream != null) {
            // A source that awaits its scan needs nothing of the slot, and one without a valid token has yet to store
            // it.
            durable = followed.entrySet().stream()
                    .filter(each -> !each.getValue().awaitsScan())
                    .mapToLong(each -> each.getValue()
                            .positionIn(tokens.get(each.getKey()))
                            .orElse(0L))
                    .min()
                    .orElse(0);
        }
    }

    @Override
    public boolean isOutdated() {
        return isOutdated;
    }

    @Override
    public void leave() {
        if (!isKept) {
            Optional.ofNullable(stream).ifPresent(SlotStream::close);
            control.briefly(connection -> {
                publication.drop(connection);
                return true;
            });
        }
    }

    @Override
    public void abort() {
        sessions.values().forEach(SourceSession::abort);
    }

    @Override
    public void close() {
        Optional.ofNullable(stream).ifPresent(SlotStream::close);
        sessions.values().forEach(SourceSession::close);
    }

    private SourceSession sessionOf(PostgresSource source) {
        return sessions.computeIfAbsent(
                source.login.identity(),
                login -> source.login
                        .sharedBy(sources.stream()
                                .filter(each -> each.login.identity().equals(login))
                                .map(Source::name)
                                .toList())
                        .connect());
    }

    /** One source's trouble does not stop the others. */
    private Optional<FollowedTable> plan(PostgresSource source) {
        try {
            return Optional.of(new FollowedTable(sessionOf(source), source, publication));
        } catch (MillraceException e) {
            if (e.code() != Code.INVALID_CONFIGURATION) {
                throw e;
            }
            if (!e.getMessage().equals(faults.put(source, e.getMessage()))) {
                LOG.warn("{}", e.getMessage());
            }
            return Optional.empty();
        }
    }

    /** Starts the stream if the slot still has all that some source needs. Otherwise drops the slot. */
    private void resume(SlotStream open, Map<String, String> tokens, SlotReview review) {
        String timeline = open.timeline();
        long confirmed =
                control.call(slot::free).map(ReplicationSlot.State::confirmed).orElse(-1L);
        long start = Long.MAX_VALUE;
        for (Map.Entry<String, FollowedTable> each : followed.entrySet()) {
            FollowedTable table = each.getValue();
            table.publishIn(slot, publicationName, timeline);
            long position = table.positionIn(tokens.get(each.getKey())).orElse(-1L);
            if (isKept && confirmed >= 0 && confirmed <= position && position <= review.flushed()) {
                table.resumeAt(position);
                start = Math.min(start, position);
            } else {
                table.scanAfter(control.call(Visibility::nextTransaction));
            }
        }
        if (start == Long.MAX_VALUE) {
            control.run(slot::drop);
        } else {
            open.start(slot, publicationName, start);
        }
    }

    /** Creating a slot waits for every open transaction. If there is one, the first poll only says so. */
    private void begin(SlotStream open, Map<String, Changes> news) {
        if (!hasSaidItWaits) {
            hasSaidItWaits = true;
            Visibility visibility = control.briefly(Visibility::now);
            if (!followed.values().stream().allMatch(table -> table.mayGoOn(visibility))) {
                followed.keySet().forEach(name -> news.put(name, Changes.waitingFor(OPEN_TRANSACTIONS)));
                return;
            }
        }
        long start = open.create(slot, isKept);
        long barrier = control.call(Visibility::nextTransaction);
        followed.values().forEach(table -> table.scanAfter(barrier));
        open.start(slot, publicationName, start);
        reviewedAt = System.nanoTime();
        if (isKept) {
            LOG.info(
                    "The replication slot {} stays when Millrace stops. To remove it, drop its sources: {}",
                    slot.name(),
                    String.join(", ", followed.keySet()));
        } else if (ADVISED.add(slot.name())) {
            LOG.info(
                    "PostgreSQL does not limit what a replication slot may hold back, so the slot for {} is temporary, and every reconnection means a scan."
                            + " To spare those, run: ALTER SYSTEM SET max_slot_wal_keep_size = '10GB'; SELECT pg_reload_conf();",
                    String.join(", ", followed.keySet()));
        }
    }

    /** Reads a batch of changes, and returns whether no more were waiting. */
    private boolean receive(SlotStream open) {
        boolean isCaughtUp = gather(open);
        wasQuiet = isCaughtUp && output.changes() == 0;
        return isCaughtUp;
    }

    private boolean gather(SlotStream open) {
        long deadline = System.nanoTime() + GATHER_NANOS;
        while (output.changes() < CHANGES_PER_POLL && System.nanoTime() - deadline < 0) {
            if (!open.readInto(output)) {
                return !output.isInTransaction();
            }
            if (!output.isInTransaction()
                    && followed.values().stream()
                            .anyMatch(table -> !table.awaitsScan() && table.isMarkedUpTo(open.received()))) {
                return true;
            }
            // Finding that no other follows takes a millisecond, which a lone commit need not wait for.
            if (wasQuiet && !output.isInTransaction() && output.changes() > 0) {
                return false;
            }
        }
        return false;
    }

    private void review() {
        reviewedAt = System.nanoTime();
        SlotReview review = control.briefly(connection -> SlotReview.of(connection, slot));
        isOutdated |= review.isBounded() != isKept
                || !followed.values().stream().allMatch(table -> table.isAsPlanned(publicationName));
        if (++reviews % REVIEWS_PER_RETRY == 0) {
            isOutdated |= List.copyOf(faults.keySet()).stream()
                    .anyMatch(source -> plan(source).isPresent());
        }
        if (stream == null || !stream.isStarted()) {
            return;
        }
        if (review.holder() != stream.process()) {
            throw control.failures().unavailable("has ended the replication, or lost its slot; see the server's log");
        }
        if (!isKept && review.holdsTooMuch()) {
            LOG.warn(
                    "The replication slot for {} holds back too much, so it is dropped, and the tables are scanned",
                    String.join(", ", followed.keySet()));
            isOutdated = true;
        }
        stream.confirm(Math.min(durable, review.takesAnyStandby() ? settled(review) : Long.MAX_VALUE));
    }

    /** A confirmation would end the wait of any commit below it, as if a standby had it. So it stays below all that may wait. */
    private long settled(SlotReview review) {
        if (control.briefly(Visibility::now).hasEndedAllBelow(unsettledBelow)) {
            settled = unsettled;
            unsettled = review.flushed();
            unsettledBelow = control.briefly(Visibility::nextTransaction);
        }
        return settled;
    }
}
