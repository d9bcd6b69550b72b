package dev.millrace.internal.consumer;

import dev.millrace.document.Document;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Problem;
import dev.millrace.view.Revision;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stream that waits behind an event that failed. The consumer's checkpoint moves on regardless, so the hold is what
 * remembers the skipped events. It is stored with {@code through} as its revision: a member that skips more
 * events thereby defeats the removal of the hold by another member that has only caught up with the earlier ones.
 *
 * @param from the event that failed; all before it have been handled
 * @param through the last event that was skipped
 * @param since when the event that failed was recorded; null in format 1
 */
record StreamHold(
        StreamId stream,
        Version from,
        Version through,
        int attempts,
        Instant retryAt,
        String message,
        @Nullable Instant since) {
    private static final Backoff RETRIES = Backoff.ofMillis(250, 32_000);

    static StreamHold of(Document document) {
        return document.body().as(StreamHold.class);
    }

    static StreamHold at(Event event, String message, Instant now) {
        return new StreamHold(event.stream(), event.version(), event.version(), 0, now, message, null)
                .failedAt(event, message, now);
    }

    StreamHold failedAt(Event event, String cause, Instant now) {
        int before = event.version().equals(from) ? attempts : 0;
        Duration pause = RETRIES.after(before);
        return new StreamHold(stream, event.version(), through, before + 1, now.plus(pause), cause, event.recordedAt());
    }

    StreamHold handled(Event event) {
        return new StreamHold(stream, event.version().next(), through, 0, retryAt, message, since);
    }

    StreamHold skipping(Event event) {
        return event.version().value() > through.value()
                ? new StreamHold(stream, from, event.version(), attempts, retryAt, message, since)
                : this;
    }

    /** Counts the stream's events that are owed, those that the filter will leave out too. */
    long owed() {
        return through.value() - from.value() + 1;
    }

    /** A time beyond the longest pause was set by another clock, and is not waited for. */
    boolean isDue(Instant now) {
        return !retryAt.isAfter(now) || retryAt.isAfter(now.plusNanos(2 * RETRIES.longestNanos()));
    }

    boolean caughtUp() {
        return from.value() > through.value();
    }

    Revision revision() {
        return new Revision(through.next().value());
    }

    Document toDocument() {
        return new Document(
                stream.value(), revision(), Position.START, Document.State.PARKED, Json.of(this), Json.NULL);
    }

    Problem toProblem() {
        return new Problem(stream.value(), stream, from, message);
    }
}
