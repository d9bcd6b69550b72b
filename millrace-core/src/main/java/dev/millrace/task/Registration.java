package dev.millrace.task;

/** A listener's place in a list. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
    /** Removes the listener. A call to it that is under way may still finish. */
    @Override
    void close();
}
