package dev.millrace.spi.log;

import dev.millrace.internal.event.SystemStreams;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event that is to be deleted, or replaced by what remains of it. For back ends.
 *
 * @param tags its entries in the index that are to go, of which some may not be there
 * @param size about how many bytes it has
 * @param blank the body that takes the place of its own; null to delete it, with its version and its id
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Removal(
        StreamId stream,
        Version version,
        Position position,
        String id,
        List<String> tags,
        int size,
        byte @Nullable [] blank) {

    /** The stream whose last event {@link LogStore#remove} is fenced by. */
    public static final StreamId FENCE = SystemStreams.FLOORS;

    /** The streams whose events change {@link LogReader#noticeMark}. */
    public static final List<StreamId> NOTICES = List.of(SystemStreams.ERASURES, FENCE);

    public static Removal deleting(Event event) {
        List<String> tags = Stream.concat(event.tags().stream(), Stream.of(Clause.tagOfType(event.type())))
                .toList();
        return new Removal(event.stream(), event.version(), event.position(), event.id(), tags, event.size(), null);
    }

    public static Removal replacing(Event event, Event blank) {
        List<String> tags =
                event.tags().stream().filter(tag -> !blank.tags().contains(tag)).toList();
        return new Removal(
                event.stream(),
                event.version(),
                event.position(),
                event.id(),
                tags,
                event.size(),
                EventCodec.encode(blank));
    }
}
