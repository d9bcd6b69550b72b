package dev.millrace.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some events, and the way to go on.
 *
 * @param next where the following page starts. Going forward it is never null, so a reader can come back later; going
 *     backward it is null at the end
 * @param end whether nothing lies beyond this page, even if it is full
 */
public record Page<P>(List<Event> events, @Nullable P next, boolean end) {}
