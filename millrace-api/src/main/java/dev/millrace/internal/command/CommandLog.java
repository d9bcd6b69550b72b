package dev.millrace.internal.command;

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

/** The calls of a {@link Log} that commands need, so that the test kit can run them on a list. */
public interface CommandLog {

    static CommandLog of(Log log) {
        return new CommandLog() {
            @Override
            public Page<Version> read(String stream, Range<Version> range) {
                return log.read(stream, range);
            }

            @Override
            public Matches query(Criteria query, Position after, int limit) {
                return log.query(query, after, limit);
            }

            @Override
            public Position append(List<Append> appends, List<AppendCondition> conditions) {
                return log.appendAll(appends, conditions).position();
            }

            @Override
            public Position head() {
                return log.head();
            }
        };
    }

    Page<Version> read(String stream, Range<Version> range);

    Matches query(Criteria query, Position after, int limit);

    Position append(List<Append> appends, List<AppendCondition> conditions);

    Position head();
}
