package dev.millrace.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for writes of one key, to any of a store's collections. A commit that notifies holds a lock of the whole
 * server until it is synced, so such commits never overlap. Whatever arrives during one therefore goes into the next.
 *
 * <p>A group is its writes' own statements, in one round trip and one transaction, so each has the outcome that it would
 * have had alone. The callers take turns to commit, and there is no other thread.
 */
final class GroupCommit {
    /** At about twice as many, the driver would divide the group into several transactions. */
    private static final int GROUP_WRITES = 100;

    private static final int GROUP_BYTES = 4 << 20;

    /** A row that someone else has locked delays the other writes by no more than this. */
    private static final String IMPATIENT = "SELECT set_config('lock_timeout', '500ms', true); ";

    /** What a waiting caller is told. */
    private sealed interface WriteReply {}

    private record RowsWritten(int rows) implements WriteReply {}

    private record WriteFailed(Throwable cause) implements WriteReply {}

    private enum NextStep implements WriteReply {
        COMMIT_NEXT_GROUP,
        WRITE_ALONE
    }

    private record QueuedWrite(
            SqlTable table,
            String key,
            String template,
            List<@Nullable Object> parameters,
            CompletableFuture<WriteReply> answer) {
        int bytes() {
            return parameters.stream()
                    .mapToInt(parameter -> parameter instanceof byte[] document ? document.length : 0)
                    .sum();
        }
    }

    private final SqlDatabase database;
    private final Deque<QueuedWrite> queue = new ArrayDeque<>();
    private boolean isCommitting;

    GroupCommit(SqlDatabase database) {
        this.database = database;
    }

    /** As {@link SqlTable#update}, for a statement that changes no row but that of the key. */
    int update(SqlTable table, String key, String template, @Nullable Object... parameters) {
        var write = new QueuedWrite(table, key, template, Arrays.asList(parameters), new CompletableFuture<>());
        enqueue(write);
        WriteReply answer = write.answer.join();
        if (answer == NextStep.COMMIT_NEXT_GROUP) {
            answer = lead(write);
        }
        if (answer instanceof WriteFailed failed) {
            throw database.translate(
                    failed.cause() instanceof SQLException known
                            ? known
                            : new SQLException(failed.cause().toString(), failed.cause()));
        }
        return answer instanceof RowsWritten written ? written.rows() : table.update(template, parameters);
    }

    private synchronized void enqueue(QueuedWrite write) {
        queue.add(write);
        if (!isCommitting) {
            passTurn();
        }
    }

    private synchronized void passTurn() {
        QueuedWrite next = queue.peek();
        isCommitting = next != null;
        if (next != null) {
            next.answer.complete(NextStep.COMMIT_NEXT_GROUP);
        }
    }

    /** Commits the group that begins with the caller's own write, answers the others, and returns its own answer. */
    private WriteReply lead(QueuedWrite own) {
        // A pool that gave up on seeing the flag would look like an outage to everyone in the queue.
        boolean wasInterrupted = Thread.interrupted();
        List<QueuedWrite> group = take(GROUP_WRITES, GROUP_BYTES);
        List<? extends WriteReply> answers;
        try {
            // Two writers that lock rows in the same order cannot deadlock. Writes of one key stay in their order.
            group.sort(Comparator.comparing((QueuedWrite write) -> write.table.name())
                    .thenComparing(write -> write.key));
            answers = database.attempt(connection -> commit(connection, group));
        } catch (SQLException | RuntimeException | Error e) {
            boolean isOneWritesFault = e instanceof SQLException known && SqlFailures.isRefusedStatement(known);
            if (!isOneWritesFault) {
                // Otherwise each group in the queue would wait out a time-out of its own, one after another.
                group.addAll(take(Integer.MAX_VALUE, Long.MAX_VALUE));
            }
            WriteReply all = isOneWritesFault ? NextStep.WRITE_ALONE : new WriteFailed(e);
            answers = group.stream().map(write -> all).toList();
        } finally {
            passTurn();
        }
        for (int i = 0; i < group.size(); i++) {
            group.get(i).answer.complete(answers.get(i));
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return answers.get(group.indexOf(own));
    }

    /** Takes the first write whatever its size, and as many more as fit. */
    private synchronized List<QueuedWrite> take(int maxWrites, long maxBytes) {
        var group = new ArrayList<QueuedWrite>();
        long bytes = 0;
        for (QueuedWrite next = queue.peek(); next != null && group.size() < maxWrites; next = queue.peek()) {
            bytes += next.bytes();
            if (!group.isEmpty() && bytes > maxBytes) {
                break;
            }
            group.add(queue.remove());
        }
        return group;
    }

    private static List<RowsWritten> commit(Connection connection, List<QueuedWrite> group) throws SQLException {
        String sql = group.stream()
                .map(write -> write.table.sql(write.template))
                .collect(Collectors.joining("; ", IMPATIENT, ""));
        Object[] parameters =
                group.stream().flatMap(write -> write.parameters.stream()).toArray();
        try (PreparedStatement statements = SqlTable.prepare(connection, sql, parameters)) {
            statements.execute();
            var answers = new ArrayList<RowsWritten>();
            while (answers.size() < group.size()) {
                statements.getMoreResults();
                answers.add(new RowsWritten(statements.getUpdateCount()));
            }
            return answers;
        }
    }
}
