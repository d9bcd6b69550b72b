package dev.millrace.internal.http;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.millrace.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of events or entries. A page of events has {@code next} and {@code end}; one of entries has a {@code cursor} unless it is the last. */
record ResultPage(
        @JsonAlias({"events", "entries"}) List<JsonObject> items,
        @Nullable Json next,
        boolean end,
        @Nullable String cursor) {}
