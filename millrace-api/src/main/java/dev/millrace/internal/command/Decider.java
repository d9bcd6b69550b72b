package dev.millrace.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.command.EntityReader;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.AsOf;
import dev.millrace.log.Criteria;
import dev.millrace.log.Position;
import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs commands and reads entities on a log. It is safe for any number of threads. */
public final class Decider {

    public static final int DEFAULT_ATTEMPTS = 30;

    private static final Set<Code> CONFLICTS =
            EnumSet.of(Code.VERSION_CONFLICT, Code.CONDITION_FAILED, Code.UNKNOWN_POSITION);
    private static final Backoff PAUSES = new Backoff(100_000, 50_000_000);
    private static final Duration QUEUEING = Duration.ofSeconds(10);

    private final CommandLog log;
    private final SnapshotStore snapshots;
    private final EventMapping mapping;
    private final InstantSource clock;
    private final int attempts;

    /** Commands that have lost a race over the same thing run again one at a time, or all but one would lose again. */
    private final List<ReentrantLock> turns =
            Stream.generate(() -> new ReentrantLock(true)).limit(256).toList();

    public Decider(CommandLog log, SnapshotStore snapshots, EventMapping mapping, InstantSource clock, int attempts) {
        this.log = log;
        this.snapshots = snapshots;
        this.mapping = mapping;
        this.clock = clock;
        this.attempts = attempts;
    }

    static String tagOf(String commandId) {
        return Tags.COMMAND + commandId;
    }

    /** Does what {@code MillraceApi.decide} does; for null, without a command id. */
    public Position decide(@Nullable String commandId, Consumer<Command> decision) {
        String id = commandId == null ? UUID.randomUUID().toString() : checkId(commandId);
        String tag = commandId == null ? null : tagOf(id);
        Lock turn = null;
        try {
            for (int attempt = 1; ; attempt++) {
                var run = new CommandRun(log, snapshots, mapping, clock, id);
                Optional<Position> done = run(run, tag, decision);
                if (done.isPresent()) {
                    return done.get();
                }
                try {
                    return run.commit(tag);
                } catch (MillraceException e) {
                    if (!CONFLICTS.contains(e.code()) || attempt >= attempts) {
                        return (CONFLICTS.contains(e.code()) ? earlier(run, tag) : Optional.<Position>empty())
                                .orElseThrow(() -> e);
                    }
                }
                turn = awaitTurn(turn, run, attempt);
            }
        } finally {
            if (turn != null) {
                turn.unlock();
            }
        }
    }

    public <T> EntityReader<T> reader(Entity<T> entity) {
        return new LoadingReader<>(BoundEntity.of(entity, mapping), null);
    }

    /** Runs the decision, and returns the command's answer unless there is something to commit. */
    private Optional<Position> run(CommandRun run, @Nullable String tag, Consumer<Command> decision) {
        Optional<Position> earlier = earlier(run, tag);
        if (earlier.isPresent()) {
            return earlier;
        }
        // A twin of this command may commit at any time, and the decision then sees its events. So it is looked for
        // again.
        try {
            decision.accept(run);
        } catch (RuntimeException refusal) {
            if (refusal instanceof MillraceException failure
                    && failure.service().isPresent()) {
                throw refusal;
            }
            return Optional.of(earlier(run, tag).orElseThrow(() -> refusal));
        } finally {
            run.end();
        }
        return run.hasEvents()
                ? Optional.empty()
                : Optional.of(earlier(run, tag).orElseGet(log::head));
    }

    private static Optional<Position> earlier(CommandRun run, @Nullable String tag) {
        return tag == null ? Optional.empty() : run.findEarlier(tag);
    }

    /** Queues after the first conflict. Whoever still wins against the holder of a turn is in another process, or is new. */
    private @Nullable Lock awaitTurn(@Nullable Lock held, CommandRun run, int attempt) {
        try {
            if (held != null) {
                TimeUnit.NANOSECONDS.sleep(ThreadLocalRandom.current().nextLong(PAUSES.nanosAfter(attempt / 2)));
                return held;
            }
            Lock turn = turns.get(Math.floorMod(run.subjectHash(), turns.size()));
            return turn.tryLock(QUEUEING.toMillis(), TimeUnit.MILLISECONDS) ? turn : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted, so its command was not run again", e);
        }
    }

    private static String checkId(String commandId) {
        int most = Limits.ID_BYTES - Tags.COMMAND.length();
        if (Names.checkId("command id", commandId).getBytes(UTF_8).length > most) {
            throw Code.INVALID_INPUT.failure("the command id is too long; use at most " + most + " bytes");
        }
        return commandId;
    }

    private final class LoadingReader<T> implements EntityReader<T> {

        private final BoundEntity<T> entity;
        private final @Nullable AsOf moment;

        LoadingReader(BoundEntity<T> entity, @Nullable AsOf moment) {
            this.entity = entity;
            this.moment = moment;
        }

        @Override
        public Optional<T> get(String id) {
            String subject = entity.definition().subject(id);
            if (moment instanceof AsOf.AtPosition at) {
                // This refuses a position that the log does not have.
                log.query(Criteria.ALL, at.last(), 1);
            }
            return Optional.ofNullable(new EntityLoad<>(log, snapshots, entity, subject, moment).state());
        }

        @Override
        public EntityReader<T> asOf(AsOf other) {
            return new LoadingReader<>(entity, other);
        }
    }
}
