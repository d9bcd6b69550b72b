package dev.millrace.internal.consumer;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.spi.log.LogReader;
import dev.millrace.view.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stream, or a tag, that waits behind an event that failed. The consumer's checkpoint moves on regardless, so the
 * hold is what remembers the events that it has passed.
 *
 * @param stream with {@code version}, the event that failed last
 * @param attempts how often the first event that is owed has failed; 0 if it has yet to be tried
 * @param since when the event that failed was recorded
 */
record Hold(Owed owed, StreamId stream, Version version, int attempts, Instant retryAt, String message, Instant since) {
    /** What users see of the stream of the requests to erase. */
    static final StreamId ERASURES = new StreamId("$erasures");

    private static final String AFTER_ERASURE = "it waits to go on after an event that has been erased";
    private static final String UNTRIED = "it waits, and has not been tried yet";

    /** A tag's hold does not know its next event, so it still names the one that it has passed. */
    private static final String NEXT_UNTRIED = "it waits to go on after this event; the next has not been tried yet";

    private static final Backoff RETRIES = Backoff.ofMillis(250, 32_000);

    /** Begins a hold at an event that has not been tried. */
    static Hold at(Event event, @Nullable String tag, Instant now) {
        return new Hold(
                Owed.only(event, tag),
                event.stream(),
                event.version(),
                0,
                now,
                ErasureRequest.isRequest(event)
                        ? "it waits until all earlier events have been handed over"
                        : "it waits for an earlier call of the handler",
                event.recordedAt());
    }

    /** Returns its key in the table, which decides its partition. */
    String key() {
        return owed instanceof Owed.OfTag tagged ? Holds.keyOfTag(tagged.tag()) : stream.value();
    }

    /** Returns the stream or tag, as users know it. */
    String name() {
        return owed instanceof Owed.OfTag tagged ? tagged.tag() : shownStream().value();
    }

    StreamId shownStream() {
        return SystemStreams.has(stream) ? ERASURES : stream;
    }

    /** Notes a failure of the first event that is owed. It changes nothing if the hold has moved past that event. */
    Hold failedAt(Event event, String cause, Instant now) {
        return owed.contains(event)
                ? new Hold(
                        owed,
                        event.stream(),
                        event.version(),
                        attempts + 1,
                        now.plus(RETRIES.after(attempts)),
                        cause,
                        event.recordedAt())
                : this;
    }

    /** Moves past an event, unless it has. What follows is due at once. */
    Hold after(Event event) {
        return owed.contains(event)
                ? new Hold(
                        owed.after(event),
                        stream,
                        version,
                        0,
                        Instant.EPOCH,
                        event.erased() ? AFTER_ERASURE : owed instanceof Owed.OfTag ? NEXT_UNTRIED : UNTRIED,
                        since)
                : this;
    }

    Hold through(Event event) {
        return with(owed.through(event));
    }

    /** Returns the part at or before a position, if there is any. */
    Optional<Hold> upTo(Position end, LogReader log) {
        Owed kept = null;
        for (Owed left = owed; left.count() > 0; ) {
            List<Event> page = left.read(log, Limits.PAGE_ITEMS, Limits.EVENT_BYTES).stream()
                    .filter(event -> !event.position().isAfter(end) && owed.contains(event))
                    .toList();
            if (page.isEmpty()) {
                break;
            }
            for (Event event : page) {
                kept = kept == null
                        ? Owed.only(event, owed instanceof Owed.OfTag tagged ? tagged.tag() : null)
                        : kept.through(event);
                left = left.after(event);
            }
        }
        return Optional.ofNullable(kept).map(this::with);
    }

    /** Reads the first events that are owed: none if they have all been erased or have expired. */
    List<Event> read(LogReader log, int maxEvents, int maxBytes) {
        List<Event> events = owed.read(log, maxEvents, maxBytes);
        if (events.isEmpty() && !(owed instanceof Owed.OfTag tagged && log.has(tagged.last()))) {
            throw Code.LOG_MISMATCH.failure(
                    "the log has lost events that are held in " + name() + "; reset the consumer");
        }
        return events.stream().filter(owed::contains).toList();
    }

    /** Gives up what an earlier state of this hold owed. */
    Hold beyond(Hold earlier) {
        return new Hold(owed.beyond(earlier.owed), stream, version, 0, Instant.EPOCH, AFTER_ERASURE, since);
    }

    /** Forgets the failure, whose message may quote an event that has been erased. */
    Hold withoutFailure() {
        return new Hold(owed, stream, version, 0, Instant.EPOCH, AFTER_ERASURE, since);
    }

    /** A time beyond the longest pause was set by another clock, and is not waited for. */
    boolean isDue(Instant now) {
        return !retryAt.isAfter(now) || retryAt.isAfter(now.plusNanos(2 * RETRIES.longestNanos()));
    }

    Problem toProblem() {
        return new Problem(name(), shownStream(), version, message);
    }

    private Hold with(Owed changed) {
        return new Hold(changed, stream, version, attempts, retryAt, message, since);
    }
}
