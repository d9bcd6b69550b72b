package dev.millrace.collection;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A write's {@link Precondition} did not hold, and nothing was written. */
public final class PreconditionFailedException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Entry<Json> current;
    private final transient BiFunction<Json, Class<?>, ?> reader;

    /**
     * Makes the failure of a write.
     *
     * @param current the entry that the store held, or null if it held none
     * @param reader converts a document to a type, as the collection does
     */
    public PreconditionFailedException(
            String collection, @Nullable Entry<Json> current, BiFunction<Json, Class<?>, ?> reader) {
        super(
                Code.PRECONDITION_FAILED,
                current == null
                        ? "collection " + collection + " has no entry with this key; put it without that condition"
                        : "collection " + collection + " has an entry with this key and the ETag " + current.etag()
                                + "; decide anew from the current document");
        this.current = current;
        this.reader = reader;
    }

    /** Returns the entry that the store held, or nothing if the key was absent. */
    public Optional<Entry<Json>> current() {
        return Optional.ofNullable(current);
    }

    /** Returns the document that the store held, as a type. */
    public <T> Optional<T> current(Class<T> type) {
        return current().map(entry -> type.cast(reader.apply(entry.document(), type)));
    }
}
