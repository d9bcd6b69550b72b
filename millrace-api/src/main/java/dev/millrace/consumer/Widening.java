package dev.millrace.consumer;

/**
 * What a consumer does about events that its filter takes now, and that it has passed under an earlier filter. If the
 * log has no such event, a wider filter needs no choice.
 */
public enum Widening {
    /** The start fails with {@code definition_conflict}, and names the first such event. This is the default. */
    REFUSE,
    /** It goes back to the first such event. The events that it has handled since then arrive again too. */
    REPLAY,
    /** It goes on where it is, never handles those events, and logs a warning. */
    SKIP
}
