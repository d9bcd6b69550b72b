package dev.millrace.internal.removal;

import dev.millrace.failure.Code;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.EventLog;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.log.Direction;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Batch;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes requests to erase through a backup, for the consumers that have yet to hear of them. */
public record RequestCopies(EventLog log) {

    /** A request, with its number among the log's and its position. */
    public record RequestCopy(long number, Position position, ErasureRequest request) {}

    /** Returns a page of the requests from a number on; none at the end. */
    public List<RequestCopy> read(long from) {
        return log
                .reader()
                .readStream(
                        SystemStreams.ERASURES,
                        new Version(from),
                        Direction.FORWARD,
                        Limits.PAGE_ITEMS,
                        Limits.EVENT_BYTES)
                .stream()
                .map(event -> new RequestCopy(event.version().value(), event.position(), ErasureRequest.of(event)))
                .toList();
    }

    /** Appends another log's request once that log's events are in, unless it is there already. */
    public void restore(ErasureRequest request) {
        if (!isWellFormed(request)) {
            throw Code.INVALID_INPUT.failure(
                    "the request to erase has been changed, or names events that this log lacks; restore it as it was, after its events");
        }
        if (Receipts.partsOf(log.reader(), request.id()).stream()
                .noneMatch(part -> ErasureRequest.of(part).part() == request.part())) {
            // It names no source, since every later purge would wait for one that may never be declared here.
            var copy = new ErasureRequest(
                    request.id(),
                    request.part(),
                    request.isLast(),
                    request.types(),
                    request.streams(),
                    request.recordedUpTo(),
                    request.alsoExpired(),
                    Set.of());
            log.appendOwn(List.of(copy.toAppend()), List.of());
        }
    }

    /** Every member reads each request, and one that named a version yet to come would hide that event. */
    private boolean isWellFormed(ErasureRequest request) {
        return Stream.<@Nullable Object>of(request.id(), request.types(), request.streams(), request.alsoExpired())
                        .allMatch(Objects::nonNull)
                && Stream.of(request.types(), request.streams().values(), request.alsoExpired())
                        .flatMap(Collection::stream)
                        .allMatch(Objects::nonNull)
                && request.streams().entrySet().stream().allMatch(named -> areRuns(named.getKey(), named.getValue()));
    }

    private boolean areRuns(String stream, List<Long> bounds) {
        long last = log.last(stream).map(event -> event.version().value()).orElse(Batch.NO_VERSION);
        return bounds.size() % 2 == 0
                && bounds.stream().allMatch(bound -> bound != null && bound >= 0 && bound <= last)
                && bounds.equals(bounds.stream().sorted().toList());
    }
}
