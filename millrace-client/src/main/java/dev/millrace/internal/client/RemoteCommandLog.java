package dev.millrace.internal.client;

import dev.millrace.internal.command.CommandLog;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.ConditionFailedException;
import dev.millrace.log.Criteria;
import dev.millrace.log.Matches;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A server's log as decisions use it. They depend on the number of requests to erase. That is asked for only when it
 * matters: after a condition has failed, and before a snapshot may be used. A number that is out of date only fails a commit.
 */
final class RemoteCommandLog implements CommandLog {
    private final RemoteLog log;
    private final SnapshotCache snapshots;
    private final AtomicLong asked = new AtomicLong();
    private long answered;
    private volatile long erasures = -1;

    RemoteCommandLog(RemoteLog log, SnapshotCache snapshots) {
        this.log = log;
        this.snapshots = snapshots;
    }

    @Override
    public Page<Version> read(String stream, Range<Version> range) {
        Page<Version> page = log.read(stream, range);
        if (!page.end() && Version.FIRST.equals(range.from())) {
            refresh();
        }
        return page;
    }

    @Override
    public Matches query(Criteria query, Position after, int limit) {
        Matches page = log.query(query, after, limit);
        if (!page.end() && after.equals(Position.START) && limit > 1) {
            refresh();
        }
        return page;
    }

    @Override
    public Position append(List<Append> appends, List<AppendCondition> conditions) {
        try {
            return log.appendAll(appends, conditions).position();
        } catch (ConditionFailedException e) {
            refresh();
            throw e;
        }
    }

    @Override
    public Position head() {
        return log.head();
    }

    @Override
    public long erasures() {
        if (erasures < 0) {
            refresh();
        }
        return erasures;
    }

    /** The request that began last counts, since a restore may lower the number. */
    private void refresh() {
        long ticket = asked.incrementAndGet();
        RemoteLog.Head head = log.headAndErasures();
        synchronized (this) {
            if (ticket > answered) {
                answered = ticket;
                erasures = head.erasures();
                snapshots.keepOnly(head.log(), head.erasures());
            }
        }
    }
}
