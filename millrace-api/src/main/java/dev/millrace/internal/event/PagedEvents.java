package dev.millrace.internal.event;

import dev.millrace.log.Event;
import dev.millrace.log.Log;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import java.util.Collections;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads forward one page at a time, up to the head that the log had when the first page had been read. */
public final class PagedEvents<P> extends Spliterators.AbstractSpliterator<Event> {
    private static final int PAGE_EVENTS = 1_024;

    private final Log log;
    private final Function<Range<P>, Page<P>> read;
    private Iterator<Event> page = Collections.emptyIterator();
    private @Nullable P next;
    private @Nullable Position head;

    private PagedEvents(Log log, P from, Function<Range<P>, Page<P>> read) {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.log = log;
        this.next = from;
        this.read = read;
    }

    public static <P> Stream<Event> from(Log log, P from, Function<Range<P>, Page<P>> read) {
        return StreamSupport.stream(new PagedEvents<>(log, from, read), false);
    }

    @Override
    public boolean tryAdvance(Consumer<? super Event> action) {
        while (!page.hasNext() && next != null) {
            Page<P> following = read.apply(Range.forward(next).limit(PAGE_EVENTS));
            page = following.events().iterator();
            next = following.end() ? null : following.next();
            if (next != null && head == null) {
                head = log.head();
            }
        }
        Event event = page.hasNext() ? page.next() : null;
        if (event == null || (head != null && event.position().isAfter(head))) {
            next = null;
            return false;
        }
        action.accept(event);
        return true;
    }

    /** Never splits, since that would read far ahead. */
    @Override
    public @Nullable Spliterator<Event> trySplit() {
        return null;
    }
}
