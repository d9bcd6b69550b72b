package dev.millrace.internal.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a collection's status.
 *
 * @param documents null unless the grid holds them all
 */
public record CollectionJson(
        String name,
        List<FieldJson> fields,
        boolean cached,
        @Nullable Object documents,
        @Nullable String error) {}
