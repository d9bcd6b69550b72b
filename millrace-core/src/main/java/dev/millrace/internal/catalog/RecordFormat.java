package dev.millrace.internal.catalog;

import dev.millrace.json.Json;

/**
 * How one kind of catalog record is stored. The stored shape is made of plain values and of types that exist only for
 * this, so that no change to the API changes it. Whatever a later release may want to add to is an object's property,
 * never an array's element.
 */
public interface RecordFormat<T> {
    /** Returns the format of a record class that exists only to be stored, and that format 1 had in the same shape, if at all. */
    static <T> RecordFormat<T> of(Class<T> stored) {
        return new RecordFormat<>() {
            @Override
            public Object encode(T value) {
                return value;
            }

            @Override
            public T decode(Json json) {
                return json.as(stored);
            }
        };
    }

    /** Returns the stored shape of the present version. */
    Object encode(T value);

    T decode(Json stored);

    /** Reads the record as format 1 stored it, which by default is the same shape. */
    default T migrate(Json stored) {
        return decode(stored);
    }
}
