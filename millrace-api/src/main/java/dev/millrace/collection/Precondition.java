package dev.millrace.collection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a write requires of its key. The store decides, so it holds across members and sites. Expired means absent. */
public sealed interface Precondition {
    /** The key has no entry, as {@code If-None-Match: *} asks. */
    static Precondition absent() {
        return new Absent();
    }

    /** The key has an entry, as {@code If-Match: *} asks. */
    static Precondition present() {
        return new Present();
    }

    /** The key's entry has one of these {@linkplain Entry#etag ETags}, as {@code If-Match} asks. */
    static Precondition etag(String... anyOf) {
        return new Matches(List.of(anyOf));
    }

    /** Returns whether it holds of a key with this ETag; null stands for no entry. */
    boolean holdsFor(@Nullable String etag);

    /** See {@link #absent}. */
    record Absent() implements Precondition {
        @Override
        public boolean holdsFor(@Nullable String etag) {
            return etag == null;
        }
    }

    /** See {@link #present}. */
    record Present() implements Precondition {
        @Override
        public boolean holdsFor(@Nullable String etag) {
            return etag != null;
        }
    }

    /** See {@link #etag}. */
    record Matches(List<String> etags) implements Precondition {
        @Override
        public boolean holdsFor(@Nullable String etag) {
            return etag != null && etags.contains(etag);
        }
    }
}
