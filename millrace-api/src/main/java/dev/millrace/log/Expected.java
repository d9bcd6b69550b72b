package dev.millrace.log;

import java.util.Locale;

/** What an append expects of its stream. */
public sealed interface Expected {
    static Expected any() {
        return State.ANY;
    }

    /** The stream has no event. */
    static Expected none() {
        return State.NONE;
    }

    /** The stream has an event. */
    static Expected exists() {
        return State.EXISTS;
    }

    /** The stream's last event has this version. */
    static Expected version(Version last) {
        return new Exactly(last);
    }

    static Expected version(long last) {
        return version(new Version(last));
    }

    /** An expectation that names no version. */
    enum State implements Expected {
        ANY,
        NONE,
        EXISTS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The stream's last event has this version. */
    record Exactly(Version last) implements Expected {
        @Override
        public String toString() {
            return last.toString();
        }
    }
}
