package dev.millrace.internal.log.notice;

import dev.millrace.erasure.ExpiredHistory;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.event.TagDigests;
import dev.millrace.internal.event.Tags;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Clause;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How far retention has shortened the streams with a prefix. It is raised before anything is deleted.
 *
 * @param isPrivate whether only those who name the prefix get these streams
 * @param byAge whether events have expired by age. Otherwise each stream's last event is whole
 * @param through the events that made others too old lie at or before this, so from here on each stream's last event is there
 * @param deleted the highest position that has been deleted or blanked
 * @param settledAt the position after which these streams have not changed; {@link Position#END} while they may
 * @param types of the deleted events
 * @param tagKinds what their tags have up to the first colon
 */
public record Floor(
        String streams,
        boolean isPrivate,
        boolean byAge,
        Position through,
        Position deleted,
        Position settledAt,
        Set<String> types,
        Set<String> tagKinds) {

    /** Stands for all names, once there are too many to keep. No name has a control character. */
    private static final String ANY = "\u0001";

    private static final int KEPT_NAMES = 256;

    public Floor {
        types = types.size() > KEPT_NAMES || types.contains(ANY) ? Set.of(ANY) : Set.copyOf(types);
        tagKinds = tagKinds.size() > KEPT_NAMES || tagKinds.contains(ANY) ? Set.of(ANY) : Set.copyOf(tagKinds);
    }

    /** Returns the floor of a log that is restored from one with this history. Nothing that it has been given is missing. */
    public static Floor restored(ExpiredHistory history) {
        return new Floor(
                history.streams(),
                history.isPrivate(),
                history.byAge(),
                Position.START,
                Position.START,
                Position.END,
                history.types(),
                history.tagKinds());
    }

    /** Returns whether a deleted event may have had a tag of the same kind as this tag, or this digest of one. */
    public boolean mayHaveHad(String tag) {
        return !Tags.isCommand(tag) && (tagKinds.contains(ANY) || tagKinds.contains(TagDigests.kindOf(tag)));
    }

    /** Returns whether a filter may take events of the streams with a prefix. */
    public static boolean overlaps(String streams, boolean isPrivate, Filter filter) {
        StreamId one = filter.stream();
        return !SystemStreams.isId(streams)
                && (one != null
                        ? one.value().startsWith(streams)
                        : filter.streamPrefix().startsWith(streams)
                                || (!isPrivate && streams.startsWith(filter.streamPrefix())));
    }

    public boolean concerns(Filter filter) {
        return overlaps(streams, isPrivate, filter);
    }

    /** Returns whether a deleted event may have matched a clause. A command's id expires with its events. */
    public boolean mayHaveMatched(Clause clause) {
        return !isPrivate
                && (deleted.isAfter(clause.after()) || clause.after().equals(Position.START))
                && (clause.types().isEmpty() || types.contains(ANY) || !Collections.disjoint(types, clause.types()))
                && clause.tags().stream().allMatch(this::mayHaveHad);
    }

    public ExpiredHistory history() {
        return new ExpiredHistory(streams, isPrivate, byAge, through, new TreeSet<>(types), new TreeSet<>(tagKinds));
    }

    /** Names the streams in a message. */
    public String describe() {
        return streams.isEmpty() ? "all streams" : "the streams that begin with " + streams;
    }

    Floor plus(Floor other) {
        return new Floor(
                streams,
                isPrivate && other.isPrivate,
                byAge || other.byAge,
                through.max(other.through),
                deleted.max(other.deleted),
                settledAt.max(other.settledAt),
                union(types, other.types),
                union(tagKinds, other.tagKinds));
    }

    Floor settled(Position at) {
        return settledAt.equals(Position.END)
                ? new Floor(streams, isPrivate, byAge, through, deleted, at, types, tagKinds)
                : this;
    }

    private static Set<String> union(Set<String> one, Set<String> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }
}
