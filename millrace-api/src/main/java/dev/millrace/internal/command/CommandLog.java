package dev.millrace.internal.command;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Log;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The calls of a {@link Log} that commands need, so that the test kit can run them on a list. */
public interface CommandLog {

    static CommandLog of(Log log, LongSupplier erasures) {
        return new CommandLog() {
            @Override
            public Page<Version> read(String stream, Range<Version> range) {
                return page(() -> log.read(stream, range));
            }

            @Override
            public Matches query(Criteria query, Position after, int limit) {
                return page(() -> log.query(query, after, limit));
            }

            @Override
            public Position append(List<Append> appends, List<AppendCondition> conditions) {
                return log.appendAll(appends, conditions).position();
            }

            @Override
            public Position head() {
                return log.head();
            }

            @Override
            public long erasures() {
                return erasures.getAsLong();
            }
        };
    }

    Page<Version> read(String stream, Range<Version> range);

    Matches query(Criteria query, Position after, int limit);

    Position append(List<Append> appends, List<AppendCondition> conditions);

    Position head();

    /** Returns how many requests to erase the reads so far have known of. */
    long erasures();

    /** A load may be one read of many pages, as an asynchronous one is. It keeps none of them, and stops if nobody waits for it. */
    private static <T> T page(Supplier<T> read) {
        ReadScope scope = ReadScope.current();
        scope.check();
        long before = scope.memory().used();
        T page = read.get();
        scope.memory().add(before - scope.memory().used());
        return page;
    }
}
