package dev.millrace.query;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A part of the documents that queries can name. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class Field {
    /** The name by which queries refer to a document's key. */
    public static final String KEY = "__key";

    private final String name;
    private final Type type;
    private final boolean hasIndex;

    public Field(
            @JsonProperty("name") String name,
            @JsonProperty("type") Type type,
            @JsonProperty("hasIndex") boolean hasIndex) {
        this.name = name;
        this.type = type;
        this.hasIndex = hasIndex;
    }

    /** A property's name, or a path such as {@code a.b}; arrays on the way match by any element. */
    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    /** Whether the grid keeps an index of it. */
    public boolean hasIndex() {
        return hasIndex;
    }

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

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
