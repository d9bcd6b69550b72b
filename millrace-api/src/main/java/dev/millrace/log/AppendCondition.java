package dev.millrace.log;

/** What must be true of the log for an append to be stored. It is checked in the step that stores. */
public sealed interface AppendCondition {

    /** No event of the log matches. */
    static AppendCondition noMatch(Criteria query) {
        return noMatch(query, Position.START);
    }

    /** No event after a position matches. That position is usually the {@link Matches#head} of the same query. */
    static AppendCondition noMatch(Criteria query, Position after) {
        return new NoMatch(query, after);
    }

    /** A stream, which the append need not write to, is as expected. */
    static AppendCondition stream(String stream, Expected expected) {
        return new StreamIs(new StreamId(stream), expected);
    }

    /** If it does not hold, the append fails with a {@link ConditionFailedException}. */
    record NoMatch(Criteria query, Position after) implements AppendCondition {}

    /** If it does not hold, the append fails with a {@link VersionConflictException}. */
    record StreamIs(StreamId stream, Expected expected) implements AppendCondition {}
}
