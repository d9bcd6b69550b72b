package dev.millrace.consumer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a consumer is doing, across the whole cluster.
 *
 * @param lag how many events of the log it has yet to read, and how many wait in the streams that it holds back
 * @param lagAge how long ago the first of them was recorded
 * @param error what this member's share of it is waiting for, such as a server that is down; or else why a stream is
 *     held back
 */
public record ConsumerStatus(
        String name,
        long lag,
        Duration lagAge,
        boolean paused,
        @Nullable Double throttle,
        @Nullable String error) {}
