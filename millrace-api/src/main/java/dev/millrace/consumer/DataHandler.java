package dev.millrace.consumer;

/** Handles the data of one type of event, with the promises of an {@link EventHandler}. */
@FunctionalInterface
public interface DataHandler<E> {
    /** Handles one event. If this throws, the event is tried again, and only its own stream waits for it. */
    void handle(E data) throws Exception;
}
