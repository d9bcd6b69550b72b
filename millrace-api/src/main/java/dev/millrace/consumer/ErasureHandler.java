package dev.millrace.consumer;

import dev.millrace.erasure.Erasure;

/** Hears of erasures, to pass them on to wherever a consumer has sent the events. */
@FunctionalInterface
public interface ErasureHandler {
    /** Whatever it throws is retried, as for an event. It may be told of one erasure more than once. */
    void handle(Erasure erasure) throws Exception;
}
