package dev.millrace.internal.log.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.json.Cursors;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.StreamId;
import dev.millrace.log.Streams;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the streams that users can read. */
public final class StreamPages {
    private StreamPages() {}

    private record Place(String after) {
        Place {
            Cursors.checkKey(after);
        }
    }

    public static Streams of(LogReader log, String prefix, String containing, @Nullable String cursor, int limit) {
        Limits.checkPageItems(limit);
        String after = cursor == null ? "" : Cursors.read(cursor, Place.class).after;
        List<StreamId> found = prefix.chars().anyMatch(Character::isISOControl)
                ? List.of()
                : find(log, prefix, containing, after, limit + 1);
        List<StreamId> page = found.subList(0, Math.min(limit, found.size()));
        Map<StreamId, Version> versions = new HashMap<>();
        log.lastEvents(page, last -> versions.put(last.stream(), last.version()));
        return new Streams(
                page.stream()
                        .filter(versions::containsKey)
                        .map(stream -> new Streams.Listed(stream, requireNonNull(versions.get(stream))))
                        .toList(),
                found.size() > limit
                        ? Cursors.write(new Place(page.get(limit - 1).value()))
                        : null);
    }

    /** Returns at least as many as are wanted, if there are that many. */
    private static List<StreamId> find(LogReader log, String prefix, String containing, String after, int wanted) {
        Pattern part = Pattern.compile(containing, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        ReadScope scope = ReadScope.current();
        List<StreamId> found = new ArrayList<>();
        for (String passed = after; found.size() < wanted; ) {
            List<StreamId> batch = log.streams(
                    prefix, passed, containing.isEmpty() ? Math.min(wanted, Limits.PAGE_ITEMS) : Limits.PAGE_ITEMS);
            if (batch.isEmpty()) {
                break;
            }
            batch.stream()
                    .filter(stream -> !SystemStreams.has(stream)
                            && part.matcher(stream.value()).find())
                    .forEach(found::add);
            passed = batch.get(batch.size() - 1).value();
            scope.check();
            scope.withoutPermit(() -> {});
        }
        return found;
    }
}
