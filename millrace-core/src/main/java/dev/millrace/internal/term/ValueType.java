package dev.millrace.internal.term;

import dev.millrace.query.Field;

/** The type of a {@link Term}. */
public enum ValueType {
    TEXT("a string"),
    NUMBER("a number"),
    /** A number that divides without a fraction, as PostgreSQL's integers do. No field is one. */
    INTEGER("a number"),
    BOOLEAN("a boolean"),
    TIME("a time"),
    /** Of a null or a string in the SQL, until what stands beside it says how it is to be read. */
    UNKNOWN("a string");

    private final String noun;

    ValueType(String noun) {
        this.noun = noun;
    }

    static ValueType of(Field.Type type) {
        return switch (type) {
            case KEYWORD, TEXT -> TEXT;
            case NUMBER -> NUMBER;
            case BOOLEAN -> BOOLEAN;
            case DATE -> TIME;
        };
    }

    Field.Type fieldType() {
        return switch (this) {
            case TEXT, UNKNOWN -> Field.Type.KEYWORD;
            case NUMBER, INTEGER -> Field.Type.NUMBER;
            case BOOLEAN -> Field.Type.BOOLEAN;
            case TIME -> Field.Type.DATE;
        };
    }

    public boolean isNumber() {
        return this == NUMBER || this == INTEGER;
    }

    /** Names the type in a message. */
    String noun() {
        return noun;
    }
}
