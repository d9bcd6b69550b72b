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
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Position;
import dev.millrace.log.VersionConflictException;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs commands and reads entities on a log. It is safe for any number of threads. */
public final class Decider {

    public static final int DEFAULT_ATTEMPTS = 30;

    private static final Set<Code> CONFLICTS =
            EnumSet.of(Code.VERSION_CONFLICT, Code.CONDITION_FAILED, Code.UNKNOWN_POSITION);
    private static final Backoff PAUSES = new Backoff(100_000, 50_000_000);

    private final CommandLog log;
    private final SnapshotStore snapshots;
    private final EventMapping mapping;
    private final InstantSource clock;
    private final int attempts;

    private final CommandTurns turns = new CommandTurns();

    public Decider(CommandLog log, SnapshotStore snapshots, EventMapping mapping, InstantSource clock, int attempts) {
        this.log = log;
        this.snapshots = snapshots;
        this.mapping = mapping;
        this.clock = clock;
        this.attempts = attempts;
    }

    /** Returns a number of attempts if it is valid. */
    public static int checkAttempts(int attempts) {
        if (attempts < 1) {
            throw Code.INVALID_CONFIGURATION.failure("a decision must be run at least once; give 1 or more attempts");
        }
        return attempts;
    }

    /** Does what {@code MillraceApi.decide} does; for null, without a command id. */
    public Position decide(@Nullable String commandId, Consumer<Command> decision) {
        String id = commandId == null ? UUID.randomUUID().toString() : checkId(commandId);
        String tag = commandId == null ? null : Tags.COMMAND + id;
        List<Lock> held = List.of();
        try {
            for (int attempt = 1; ; attempt++) {
                var run = new CommandRun(log, snapshots, mapping, clock, id);
                Optional<Position> done = run(run, tag, decision);
                if (done.isPresent()) {
                    return done.get();
                }
                if (attempt == 1) {
                    turns.giveWay(run.namesWritten());
                }
                try {
                    return run.commit(tag);
                } catch (MillraceException e) {
                    if (!CONFLICTS.contains(e.code())) {
                        throw e;
                    } else if (attempt >= attempts) {
                        return earlier(run, tag).orElseThrow(() -> gaveUp(e));
                    }
                }
                if (attempt == 1) {
                    held = turns.take(run.namesRead());
                } else {
                    // The winner is in another process, or is no command.
                    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(PAUSES.nanosAfter(attempt / 2)));
                }
            }
        } finally {
            held.forEach(Lock::unlock);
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
                    && (failure.code() == Code.UNAVAILABLE || failure.service().isPresent())) {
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

    private MillraceException gaveUp(MillraceException last) {
        String cure = " in the last of the command's " + attempts
                + " runs, so nothing was stored; try again later, let it read less, or raise decideAttempts";
        if (last instanceof VersionConflictException conflict) {
            return new VersionConflictException(
                    conflict.stream(), conflict.expected(), conflict.actual().orElse(null), "changed" + cure);
        }
        return last instanceof ConditionFailedException
                ? new ConditionFailedException("an event matched what had been read" + cure)
                : last;
    }

    private static String checkId(String commandId) {
        int most = Limits.ID_BYTES - Tags.COMMAND.length();
        if (!Names.isId(commandId) || commandId.getBytes(UTF_8).length > most) {
            throw Code.INVALID_INPUT.failure("the command id is missing or malformed; use 1 to " + most
                    + " bytes of UTF-8 text without control characters");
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
                log.query(Criteria.tag(Tags.COMMAND), at.last(), 1);
            }
            return Optional.ofNullable(new EntityLoad<>(log, snapshots, entity, subject, moment).state());
        }

        @Override
        public EntityReader<T> asOf(AsOf other) {
            return new LoadingReader<>(entity, other);
        }
    }
}
