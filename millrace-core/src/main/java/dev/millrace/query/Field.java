package dev.millrace.query;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * A part of the documents that queries can name.
 *
 * @param name a member's name, or a path such as {@code a.b}; arrays on the way match by any element
 * @param hasIndex whether the grid keeps an index of it
 */
public record Field(String name, Type type, boolean hasIndex) {
    /** The name by which queries refer to a document's key. */
    public static final String KEY = "__key";

    /** What a field holds, and so the Java class of its values. */
    public enum Type {
        /** A {@link String}, searched as a whole. */
        KEYWORD,
        /** A {@link String}, searched by its words. */
        TEXT,
        /** A {@link BigDecimal}. */
        NUMBER,
        /** A {@link Boolean}. */
        BOOLEAN,
        /** An {@link Instant}. */
        DATE
    }

    public static Field keyword(String name) {
        return new Field(name, Type.KEYWORD, false);
    }

    public static Field text(String name) {
        return new Field(name, Type.TEXT, false);
    }

    public static Field number(String name) {
        return new Field(name, Type.NUMBER, false);
    }

    public static Field bool(String name) {
        return new Field(name, Type.BOOLEAN, false);
    }

    public static Field date(String name) {
        return new Field(name, Type.DATE, false);
    }

    /** Returns this field with an index in the grid, which speeds queries up and never changes their answer. */
    public Field indexed() {
        return new Field(name, type, true);
    }
}
