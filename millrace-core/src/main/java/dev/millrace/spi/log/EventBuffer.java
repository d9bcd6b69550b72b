package dev.millrace.spi.log;

import dev.millrace.log.Event;
import java.util.ArrayList;
import java.util.List;

/** Collects the events of one read, up to its limits. For back ends. */
public final class EventBuffer {
    private final List<Event> events = new ArrayList<>();
    private final int maxEvents;
    private int bytesLeft;

    public EventBuffer(int maxEvents, int maxBytes) {
        this.maxEvents = maxEvents;
        this.bytesLeft = maxBytes;
    }

    /** Returns whether another event may be added. The first always may, whatever its size. */
    public boolean hasRoom() {
        return events.isEmpty() || (events.size() < maxEvents && bytesLeft > 0);
    }

    /** Returns how many more events may be added, if they are small. */
    public int room() {
        return hasRoom() ? maxEvents - events.size() : 0;
    }

    public void add(Event event) {
        events.add(event);
        bytesLeft -= event.size();
    }

    public List<Event> events() {
        return events;
    }
}
