package dev.millrace.internal.consumer;

import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.EventBuffer;
import dev.millrace.spi.log.LogReader;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of one stream, or with one tag, that wait behind a failure. Some may be ones that the consumer does not take. */
sealed interface Owed {
    static Owed only(Event event, @Nullable String tag) {
        return tag == null
                ? new OfStream(event.stream(), event.version(), event.version())
                : new OfTag(tag, event.position(), event.position(), 1);
    }

    /** Returns how many there are; for a tag, about how many. It is 0 only if there is none. */
    long count();

    /** Returns whether an event of the stream or tag is among them. */
    boolean contains(Event event);

    /** Adds a later event, and all before it. */
    Owed through(Event event);

    /** Takes away one of them, and all before it. */
    Owed after(Event event);

    /** Takes away all that an earlier state of the same hold had. */
    Owed beyond(Owed earlier);

    /** Reads the first of them; none if the log has lost them. */
    List<Event> read(LogReader log, int maxEvents, int maxBytes);

    /** Both ends are inclusive. */
    record OfStream(StreamId stream, Version first, Version last) implements Owed {
        @Override
        public long count() {
            return last.value() - first.value() + 1;
        }

        @Override
        public boolean contains(Event event) {
            return first.value() <= event.version().value() && event.version().value() <= last.value();
        }

        @Override
        public Owed through(Event event) {
            return event.version().value() > last.value() ? new OfStream(stream, first, event.version()) : this;
        }

        @Override
        public Owed after(Event event) {
            return new OfStream(stream, event.version().next(), last);
        }

        @Override
        public Owed beyond(Owed earlier) {
            return earlier instanceof OfStream was && was.last.value() >= first.value()
                    ? new OfStream(stream, was.last.next(), last)
                    : this;
        }

        @Override
        public List<Event> read(LogReader log, int maxEvents, int maxBytes) {
            return log.readStream(stream, first, Direction.FORWARD, (int) Math.min(maxEvents, count()), maxBytes);
        }
    }

    /** Both ends are inclusive. */
    record OfTag(String tag, Position first, Position last, long count) implements Owed {
        @Override
        public boolean contains(Event event) {
            return !first.isAfter(event.position()) && !event.position().isAfter(last);
        }

        @Override
        public Owed through(Event event) {
            return event.position().isAfter(last) ? new OfTag(tag, first, event.position(), count + 1) : this;
        }

        @Override
        public Owed after(Event event) {
            return new OfTag(
                    tag, event.position().next(), last, last.isAfter(event.position()) ? Math.max(1, count - 1) : 0);
        }

        @Override
        public Owed beyond(Owed earlier) {
            return earlier instanceof OfTag was && !first.isAfter(was.last)
                    ? new OfTag(tag, was.last.next(), last, last.isAfter(was.last) ? Math.max(1, count - was.count) : 0)
                    : this;
        }

        @Override
        public List<Event> read(LogReader log, int maxEvents, int maxBytes) {
            var page = new EventBuffer(maxEvents, maxBytes);
            Iterator<Event> events = MatchingEvents.in(log, Filter.tagged(tag), first, last, maxEvents)
                    .iterator();
            while (page.hasRoom() && events.hasNext()) {
                page.add(events.next());
            }
            return page.events();
        }
    }
}
