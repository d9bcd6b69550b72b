package dev.millrace.log;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.failure.Code;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.Tags;
import dev.millrace.internal.json.Values;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses events by stream, type and tags. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Filter {
    public static final Filter ALL = new Filter("", Set.of());

    private final String streamPrefix;
    private final Set<String> types;
    private final @Nullable StreamId stream;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private final Set<String> tags;

    @JsonCreator
    private Filter(
            @JsonProperty("streamPrefix") String streamPrefix,
            @JsonProperty("types") Set<String> types,
            @JsonProperty("stream") @Nullable StreamId stream,
            @JsonProperty("tags") @Nullable Set<String> tags) {
        this.streamPrefix = streamPrefix;
        this.types = Set.copyOf(types);
        this.stream = stream;
        this.tags = tags == null ? Set.of() : tags;
    }

    public Filter(String streamPrefix, Set<String> types, @Nullable StreamId stream) {
        this(streamPrefix, types, stream, Set.of());
    }

    /** Empty for all streams. */
    public String streamPrefix() {
        return streamPrefix;
    }

    /** Empty for all types. */
    public Set<String> types() {
        return types;
    }

    /** The one stream to take; null for all that have the prefix. */
    public @Nullable StreamId stream() {
        return stream;
    }

    /** The tags that an event must all have. */
    public Set<String> tags() {
        return tags;
    }

    public Filter(String streamPrefix, Set<String> types) {
        this(streamPrefix, types, null);
    }

    /** Takes exactly one stream. */
    public static Filter stream(String id) {
        return ALL.withStream(id);
    }

    /** Takes the streams whose ids begin with a prefix, so {@code order-1} takes {@code order-10} too. */
    public static Filter streams(String prefix) {
        return ALL.withStreams(prefix);
    }

    /** Takes the events of these classes. A sealed type stands for all that it permits. */
    public static Filter types(Class<?>... types) {
        return types(Events.of(types).classes().keySet().toArray(String[]::new));
    }

    public static Filter types(String... types) {
        return ALL.withTypes(List.of(types));
    }

    /** Takes the events that have all of these tags. */
    public static Filter tagged(String... tags) {
        return ALL.withTags(Arrays.asList(tags));
    }

    public Filter withTags(Collection<String> tags) {
        if (tags.isEmpty()) {
            throw Code.INVALID_INPUT.failure("the filter names no tag; give one, or for any tags leave the call out");
        }
        return new Filter(streamPrefix, types, stream, Tags.checked(tags));
    }

    public Filter withStreams(String prefix) {
        return new Filter(prefix, types, stream, tags);
    }

    public Filter withStream(String id) {
        return new Filter(streamPrefix, types, new StreamId(id), tags);
    }

    public Filter withTypes(Collection<String> types) {
        if (types.isEmpty()) {
            throw Code.INVALID_INPUT.failure(
                    "the filter names no type; give one, or for all types leave the call out, or use Filter.ALL");
        }
        return new Filter(streamPrefix, Set.copyOf(types), stream, tags);
    }

    public boolean matches(Event event) {
        return (stream == null || stream.equals(event.stream()))
                && event.stream().value().startsWith(streamPrefix)
                && (types.isEmpty() || types.contains(event.type()))
                && event.tags().containsAll(tags)
                && !SystemStreams.has(event.stream());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
