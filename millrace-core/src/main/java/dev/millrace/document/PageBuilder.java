package dev.millrace.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers a page of a scan up to a number of items and of bytes. For back ends. */
public final class PageBuilder<T> {
    private final List<T> items = new ArrayList<>();
    private final int maxItems;
    private long bytesLeft;

    public PageBuilder(int maxItems, int maxBytes) {
        this.maxItems = maxItems;
        this.bytesLeft = maxBytes;
    }

    public boolean hasRoom() {
        return items.size() < maxItems && bytesLeft > 0;
    }

    public int itemsLeft() {
        return maxItems - items.size();
    }

    public long bytesLeft() {
        return bytesLeft;
    }

    public void add(T item, int bytes) {
        items.add(item);
        bytesLeft -= bytes;
    }

    public List<T> items() {
        return items;
    }

    /** Returns the last item if the page is full, so that more may follow it. */
    public Optional<T> lastIfFull() {
        return hasRoom() ? Optional.empty() : Optional.of(items.get(items.size() - 1));
    }
}
