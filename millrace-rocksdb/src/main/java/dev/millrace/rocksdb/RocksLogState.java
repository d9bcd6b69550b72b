package dev.millrace.rocksdb;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.Gaps;
import dev.millrace.spi.log.Posting;
import dev.millrace.spi.log.TagScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** The embedded log up to a head, for {@link TagScan}. It must not outlive the call that lent the database. */
record RocksLogState(OpenRocks rocks, Position head, Gaps gaps) implements TagScan.LogState {

    /** Runs work on the log, and throws RocksDB's failures as they were. */
    <T> T run(Function<TagScan.LogState, T> work) throws RocksDBException {
        try {
            return work.apply(this);
        } catch (CompletionException e) {
            throw (RocksDBException) requireNonNull(e.getCause());
        }
    }

    @Override
    public Supplier<List<Posting>> postings(String tag, Position from, int limit) {
        List<Posting> postings = unchecked(open -> {
            List<Posting> found = new ArrayList<>();
            byte[] first = LogKeys.posting(tag, from.firstWhole(Direction.FORWARD));
            try (RocksIterator keys = open.db().newIterator()) {
                for (keys.seek(first); found.size() < limit && keys.isValid(); keys.next()) {
                    byte[] key = keys.key();
                    if (!LogKeys.hasSameTag(key, first)) {
                        break;
                    }
                    found.add(Posting.of(new Position(LogKeys.number(key), 0), keys.value()));
                }
                keys.status();
            }
            return found;
        });
        return () -> postings;
    }

    @Override
    public Supplier<Boolean> hasEventAt(Position position) {
        return () -> gaps.hasEventAt(position, head.major());
    }

    @Override
    public List<Event> eventsAt(List<Position> positions) {
        return positions.stream()
                .flatMap(position -> eventAt(position.major()).stream())
                .toList();
    }

    @Override
    public List<Event> eventsFrom(Position from, int maxEvents) {
        return unchecked(open -> {
            var read = new EventBuffer(maxEvents, ReadMemory.BATCH_BYTES);
            try (RocksIterator events = open.db().newIterator(open.family(LogKeys.EVENTS))) {
                for (events.seek(LogKeys.number(from.firstWhole(Direction.FORWARD)));
                        read.hasRoom() && events.isValid() && LogKeys.number(events.key()) <= head.major();
                        events.next()) {
                    read.add(LogKeys.event(LogKeys.number(events.key()), events.value()));
                }
                events.status();
            }
            return read.events();
        });
    }

    private Optional<Event> eventAt(long position) {
        return unchecked(open -> Optional.ofNullable(
                        open.db().get(open.family(LogKeys.EVENTS), LogKeys.number(position)))
                .map(value -> LogKeys.event(position, value)));
    }

    private <T> T unchecked(RocksDirectory.RocksWork<T> work) {
        try {
            return work.run(rocks);
        } catch (RocksDBException e) {
            throw new CompletionException(e);
        }
    }
}
