package dev.millrace.internal.log.notice;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.LogReader;
import dev.millrace.task.Registration;
import java.util.List;
import java.util.function.Supplier;

/**
 * The log as everything but a fold must see it: an erased event is blank from the request on, although the store holds it until
 * the purge. Each of the store's reads brings a mark that says whether there are new notices, so hiding costs no further call,
 * and holds in every process as soon as the request has been stored. It is safe for any number of threads.
 */
public final class RedactedLog implements LogReader {
    private final LogReader store;
    private final Position horizon;
    private final NoticeCache cache;

    public RedactedLog(LogReader store) {
        this(store, Position.END, new NoticeCache(store));
    }

    private RedactedLog(LogReader store, Position horizon, NoticeCache cache) {
        this.store = store;
        this.horizon = horizon;
        this.cache = cache;
    }

    /** Returns the log with only the requests up to a position taken into account. What a purge has blanked is blank all the same. */
    public RedactedLog upTo(Position position) {
        return new RedactedLog(store, position, cache);
    }

    /** Returns the store itself. What is read there goes through {@link #redact} before it is used. */
    public LogReader asStored() {
        return store;
    }

    /** Returns all that the calls so far have seen. It asks the store only if one has brought a new mark. */
    public Notices notices() {
        return cache.current().notices();
    }

    /** Returns what {@link #notices} last returned, without any call. */
    public Notices cachedNotices() {
        return cache.cached().notices();
    }

    /** Blanks the erased among events that were read as stored. The result is right only if {@link #rewinds} is the same as before that read. */
    public List<Event> redact(List<Event> stored) {
        return cache.current().hidden().redact(stored, horizon);
    }

    /** Returns whether an event that was read a moment ago has been erased, as far as this process has heard. It calls no store. */
    public boolean isErased(Event event) {
        return cache.cached().hidden().redact(event, horizon).erased();
    }

    /** Returns whether an event is erased although the store still holds it. */
    public boolean hides(StreamId stream, Version version) {
        return cache.current().hidden().erasedBy(stream, version, horizon) != null;
    }

    /** Returns whether retention has taken events from a stream. It deletes the oldest first, and no erased one. */
    public boolean isShortened(StreamId stream) {
        long due = 0;
        for (int wanted = 1; ; wanted = Limits.PAGE_ITEMS) {
            List<Event> events = upTo(Position.END)
                    .readStream(stream, new Version(due), Direction.FORWARD, wanted, Limits.EVENT_BYTES);
            for (Event event : events) {
                if (event.version().value() != due++ || Blank.hasExpired(event)) {
                    return true;
                }
                if (!event.erased()) {
                    return false;
                }
            }
            if (events.isEmpty()) {
                return false;
            }
        }
    }

    @Override
    public String id() {
        return store.id();
    }

    @Override
    public Position head() {
        Position head = store.head();
        cache.current();
        return head;
    }

    @Override
    public List<Event> read(Position from, Direction direction, int maxEvents, int maxBytes) {
        return redacting(() -> redact(store.read(from, direction, maxEvents, maxBytes)));
    }

    @Override
    public List<Event> readStream(StreamId stream, Version from, Direction direction, int maxEvents, int maxBytes) {
        return redacting(() -> redact(store.readStream(stream, from, direction, maxEvents, maxBytes)));
    }

    @Override
    public List<StreamId> streams(String prefix, String after, int limit) {
        return store.streams(prefix, after, limit);
    }

    @Override
    public Matches find(List<Clause> clauses, int maxEvents, int maxBytes) {
        return redacting(() -> {
            Matches found = store.find(clauses, maxEvents, maxBytes);
            return new Matches(redact(found.events()), found.head(), found.end());
        });
    }

    @Override
    public Position typesIndexedThrough() {
        return store.typesIndexedThrough();
    }

    @Override
    public void indexTypes(Position after, List<Event> events) {
        store.indexTypes(after, events);
    }

    @Override
    public boolean hasEventAt(Position position) {
        return store.hasEventAt(position);
    }

    /** Counts each finished purge too: events that were read before it can no longer be told to be erased. */
    @Override
    public long rewinds() {
        return store.rewinds() + cache.purgesSeen();
    }

    @Override
    public boolean mayGoBack() {
        return store.mayGoBack();
    }

    @Override
    public long noticeMark() {
        return store.noticeMark();
    }

    @Override
    public long countAfter(Position position) {
        return store.countAfter(position);
    }

    @Override
    public Registration onAppend(Runnable listener) {
        return store.onAppend(listener);
    }

    private <T> T redacting(Supplier<T> read) {
        while (true) {
            long before = cache.purgesSeen();
            T result = read.get();
            if (before == cache.purgesSeen()) {
                return result;
            }
        }
    }
}
