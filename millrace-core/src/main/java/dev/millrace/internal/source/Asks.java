package dev.millrace.internal.source;

/** How often reads have asked a source to catch up: this member's, and through the source's entry, the other members'. */
record Asks(long local, long remote) {
    static final Asks NONE = new Asks(0, 0);
}
