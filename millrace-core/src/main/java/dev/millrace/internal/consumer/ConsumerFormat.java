package dev.millrace.internal.consumer;

import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.follower.Pace;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a consumer's record is stored. Format 1 had only the pause and the throttle. */
final class ConsumerFormat implements RecordFormat<ConsumerEntry> {
    private record StoredConsumer(
            boolean paused,
            @Nullable Double perSecond,
            @Nullable StoredRun run) {}

    private record StoredRun(
            String id,
            String name,
            boolean dropped,
            @Nullable StoredFilter filter,
            @Nullable String keyTag,
            List<StoredStretch> history,
            List<String> superseded,
            String since) {}

    private record StoredStretch(String after, String through, List<StoredFilter> filters) {}

    private record StoredFilter(String streams, @Nullable String stream, List<String> types, List<String> tags) {}

    /** Returns a short name for a filter, which is the same in every process. */
    static String idOf(Filter filter) {
        return Long.toHexString(
                UUID.nameUUIDFromBytes(Json.of(encode(filter)).bytes()).getMostSignificantBits());
    }

    @Override
    public Object encode(ConsumerEntry entry) {
        Filter filter = entry.filter();
        List<StoredStretch> history = entry.history().stretches().stream()
                .map(each -> new StoredStretch(
                        each.after().toString(),
                        each.through().toString(),
                        each.filters().stream().map(ConsumerFormat::encode).toList()))
                .toList();
        return new StoredConsumer(
                entry.pace().paused(),
                entry.pace().perSecond(),
                new StoredRun(
                        entry.run(),
                        entry.name(),
                        entry.isDropped(),
                        filter == null ? null : encode(filter),
                        entry.keyTag(),
                        history,
                        entry.superseded(),
                        entry.since().toString()));
    }

    private static StoredFilter encode(Filter filter) {
        StreamId stream = filter.stream();
        return new StoredFilter(
                filter.streamPrefix(),
                stream == null ? null : stream.value(),
                filter.types().stream().sorted().toList(),
                filter.tags().stream().sorted().toList());
    }

    @Override
    public ConsumerEntry decode(Json json) {
        StoredConsumer stored = json.as(StoredConsumer.class);
        var pace = new Pace(stored.paused, stored.perSecond);
        StoredRun run = stored.run;
        if (run == null) {
            return ConsumerEntry.ABSENT.withPace(pace);
        }
        var history = new FilterHistory(run.history.stream()
                .map(each -> new FilterHistory.Stretch(
                        Position.parse(each.after),
                        Position.parse(each.through),
                        each.filters.stream().map(ConsumerFormat::decode).toList()))
                .toList());
        return new ConsumerEntry(
                run.name,
                pace,
                run.id,
                run.dropped,
                run.filter == null ? null : decode(run.filter),
                run.keyTag,
                history,
                run.superseded,
                Position.parse(run.since));
    }

    private static Filter decode(StoredFilter stored) {
        var filter = new Filter(
                stored.streams, Set.copyOf(stored.types), stored.stream == null ? null : new StreamId(stored.stream));
        return stored.tags.isEmpty() ? filter : filter.withTags(stored.tags);
    }
}
