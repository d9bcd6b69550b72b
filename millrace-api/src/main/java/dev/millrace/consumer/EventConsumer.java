package dev.millrace.consumer;

/** A consumer that is running on this member. Its controls act on all members. */
public interface EventConsumer extends ConsumerControl, AutoCloseable {
    /** Finishes the events that are being handled, and leaves this member's share to the others. */
    @Override
    void close();
}
