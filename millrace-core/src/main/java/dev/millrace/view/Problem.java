package dev.millrace.view;

import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import org.jspecify.annotations.Nullable;

/**
 * An event or document that could not be processed.
 *
 * @param key null if the event's key could not be worked out
 */
public record Problem(@Nullable String key, StreamId stream, Version version, String message) {}
