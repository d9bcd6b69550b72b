package dev.millrace.view;

import com.fasterxml.jackson.annotation.JsonValue;

/** How many events a document has taken in. It only rises, through deletion too. */
public record Revision(@JsonValue long value) {
    /** Of a key that no event has reached. */
    public static final Revision NONE = new Revision(0);

    public Revision next() {
        return new Revision(value + 1);
    }

    /** Returns whether a copy that holds the other revision must give way to this one. */
    public boolean supersedes(Revision held) {
        return value > held.value;
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
