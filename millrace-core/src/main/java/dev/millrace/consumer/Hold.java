package dev.millrace.consumer;

import dev.millrace.document.Document;
import dev.millrace.document.Revision;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import dev.millrace.view.Problem;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stream that waits behind an event that failed. The consumer's checkpoint moves on regardless, so the hold is what
 * remembers the events passed over. It is stored with {@code through} as its revision: a member that passes over more
 * events thereby defeats the removal of the hold by another member that has only caught up with the earlier ones.
 *
 * @param from the event that failed; all before it have been handled
 * @param through the last event passed over
 * @param since when the event that failed was recorded; null in format 1
 */
record Hold(
        StreamId stream,
        Version from,
        Version through,
        int attempts,
        Instant retryAt,
        String message,
        @Nullable Instant since) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final int DOUBLINGS = 7;

    static Hold of(Document document) {
        return document.body().as(Hold.class);
    }

    static Hold at(Event event, String message, Instant now) {
        return new Hold(event.stream(), event.version(), event.version(), 0, now, message, null)
                .failedAt(event, message, now);
    }

    Hold failedAt(Event event, String cause, Instant now) {
        int before = event.version().equals(from) ? attempts : 0;
        Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(before, DOUBLINGS));
        return new Hold(stream, event.version(), through, before + 1, now.plus(pause), cause, event.recordedAt());
    }

    Hold handled(Event event) {
        return new Hold(stream, event.version().next(), through, 0, retryAt, message, since);
    }

    Hold passingOver(Event event) {
        return event.version().value() > through.value()
                ? new Hold(stream, from, event.version(), attempts, retryAt, message, since)
                : this;
    }

    /** Counts the stream's events that are owed, those that the filter will leave out too. */
    long owed() {
        return through.value() - from.value() + 1;
    }

    /** A time beyond the longest pause was set by another clock, and is not waited for. */
    boolean isDue(Instant now) {
        return !retryAt.isAfter(now) || retryAt.isAfter(now.plus(FIRST_PAUSE.multipliedBy(2L << DOUBLINGS)));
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
