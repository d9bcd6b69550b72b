package dev.millrace.postgres;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.source.Changes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One source within a feed. */
final class FollowedTable {
    /**
     * Where a source goes on.
     *
     * @param setting stands for the server's timeline, the definition, the schema and the publication. Under another, the
     *     position says nothing
     */
    record Token(String slot, String setting, long position) {
        static Optional<Token> parse(@Nullable String text) {
            String[] parts = Objects.requireNonNullElse(text, "").split(" ", -1);
            return parts.length == 4 && parts[0].equals("postgresql")
                    ? Optional.of(new Token(parts[1], parts[2], Long.parseLong(parts[3])))
                    : Optional.empty();
        }

        String text() {
            return "postgresql " + slot + " " + setting + " " + position;
        }
    }

    private static final long NO_MARK = Long.MAX_VALUE;

    private final SourceSession session;
    private final SourcePlan plan;
    private final SchemaStamp stamp;
    private final SourceWatch watch;
    private final PostgresRows rows;
    private String slot = "";
    private String published = "";
    private String setting = "";

    /** Where it began in this feed. */
    private long start;

    /** If it must be scanned, the transaction before which all must have ended first; otherwise 0. */
    private long barrier;

    private long mark = NO_MARK;

    /** @throws MillraceException {@code invalid_configuration} if the source cannot be followed as its tables are now */
    FollowedTable(SourceSession session, PostgresSource source, Publication publication) {
        this.session = session;
        SourcePlan first = session.call(connection -> SourcePlanner.plan(connection, source));
        this.stamp = session.call(connection -> SchemaStamp.of(connection, oidsOf(first)));
        // Planned again, so that no change of schema falls between the plan and its stamp unseen.
        this.plan = session.call(connection -> SourcePlanner.plan(connection, source));
        if (!oidsOf(plan).equals(stamp.tables())) {
            throw source.refuse("its tables are being replaced; wait a moment");
        }
        session.run(connection -> SourceChecks.ofTables(connection, plan, publication));
        this.watch = new SourceWatch(plan);
        this.rows = new PostgresRows(session, plan);
    }

    List<TableShape> tables() {
        return plan.tables();
    }

    SourceWatch watch() {
        return watch;
    }

    PostgresRows rows() {
        return rows;
    }

    void publishIn(ReplicationSlot slot, String publication, String timeline) {
        this.slot = slot.name();
        published = session.call(connection -> stamp.publishedIn(connection, publication));
        setting = SqlNames.digest(String.join("\n", timeline, plan.definition(), stamp.digest(), published));
    }

    boolean isAsPlanned(String publication) {
        return session.briefly(connection -> stamp.holds(connection)
                && stamp.publishedIn(connection, publication).equals(published));
    }

    /** Returns the position in a token, if that was given out under the same setting. */
    Optional<Long> positionIn(@Nullable String token) {
        return Token.parse(token)
                .filter(parsed -> parsed.slot.equals(slot) && parsed.setting.equals(setting))
                .map(Token::position);
    }

    void resumeAt(long position) {
        start = position;
    }

    /**
     * Has it scanned once the transactions that are open now have ended. One of them may have changed a table before that was
     * published, or have committed before the slot began and not be visible yet. The feed would name neither.
     */
    void scanAfter(long transaction) {
        barrier = transaction;
    }

    boolean awaitsScan() {
        return barrier != 0;
    }

    /** Returns whether the wait for open transactions is over, or there was none. */
    boolean mayGoOn(@Nullable Visibility visibility) {
        return barrier == 0 || (visibility != null && visibility.hasEndedAllBelow(barrier));
    }

    void mark(long position) {
        mark = position;
    }

    /** Returns whether a read waits for just what has been received. */
    boolean isMarkedUpTo(long received) {
        return mark <= received;
    }

    /** Returns the changes that have been received, all of which must be visible. */
    Changes take(long received, boolean isPaused, boolean isCaughtUp) {
        Optional<Set<String>> keys;
        if (isPaused || barrier != 0) {
            keys = watch.discard() || barrier != 0 ? Optional.empty() : Optional.of(Set.of());
            barrier = 0;
        } else {
            keys = session.call(watch::takeKeys);
        }
        boolean hasPassed = mark <= received;
        if (hasPassed) {
            mark = NO_MARK;
        }
        return new Changes(
                keys.orElse(Set.of()),
                List.of(),
                keys.isEmpty(),
                new Token(slot, setting, Math.max(start, received)).text(),
                isCaughtUp,
                hasPassed,
                null);
    }

    private static List<Long> oidsOf(SourcePlan plan) {
        return plan.tables().stream().map(TableShape::oid).toList();
    }
}
