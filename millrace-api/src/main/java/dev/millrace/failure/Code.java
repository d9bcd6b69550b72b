package dev.millrace.failure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a call failed. The codes are stable: programs may branch on them. */
public enum Code {
    /** An argument is malformed, or breaks a rule on names or nesting. */
    INVALID_INPUT,
    /** A condition, an order, a cursor or an SQL statement cannot be used. */
    INVALID_QUERY,
    /** A setting or a definition cannot be used. */
    INVALID_CONFIGURATION,
    /** An event, an append or a document is past its size limit. */
    TOO_LARGE,
    /** There is no such stream, event, view, collection or document. */
    NOT_FOUND,
    /** The log has no event at a position that a client gave: it is another log's, or has been lost in a restore. */
    UNKNOWN_POSITION,
    /** The stream is not at the expected version. */
    VERSION_CONFLICT,
    /** The stream has an event with this id and other content. */
    EVENT_ID_REUSED,
    /** The key's fold failed, so it has no document. */
    DOCUMENT_PARKED,
    /** The catalog has another definition under this version. */
    DEFINITION_CONFLICT,
    /** The operation does not apply just now, such as a switch with no build. */
    WRONG_STATE,
    /** The condition of a write to a collection does not hold. */
    PRECONDITION_FAILED,
    /** The copy did not reach the position asked for in time, or is still loading. */
    NOT_CAUGHT_UP,
    /**
     * A service did not answer; {@link MillraceException#service} says which. A write may or may not have happened; with
     * event ids a retry is safe.
     */
    UNAVAILABLE,
    /** The search index has vanished and is being rebuilt. */
    INDEX_MISSING,
    /** A bounded queue is full, or other reads hold the memory for reads. Nothing was done; try again later. */
    OVERLOADED,
    /** The disk is full. */
    STORAGE_FULL,
    /** The documents were built from another log, or from events that this log has lost. */
    LOG_MISMATCH,
    /** A store was written by a later release. */
    NEWER_FORMAT,
    /** Another process holds the data directory. */
    DATA_IN_USE,
    /** Millrace has been closed, or the calling thread was interrupted. */
    CLOSED,

    /** A query was stopped at its time limit. */
    QUERY_TIMEOUT,
    /** The log has an event that an append's condition rules out. */
    CONDITION_FAILED,
    /** Retention has deleted events that the call depends on. */
    HISTORY_EXPIRED;

    /** Returns the code as HTTP replies spell it, such as {@code version_conflict}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns a failure with this code, to be thrown. */
    public MillraceException failure(String message) {
        return new MillraceException(this, message);
    }

    public MillraceException failure(String message, @Nullable Throwable cause) {
        return new MillraceException(this, message, cause);
    }
}
