package dev.millrace.document;

import dev.millrace.json.Json;

/**
 * How one kind of catalog record is stored. The stored shape is made of plain values and of types that exist only for
 * this, so that no change to the API changes it. Whatever a later release may want to add to is an object's property,
 * never an array's element.
 */
public interface RecordFormat<T> {
    /** Returns the stored shape of the present version. */
    Object encode(T value);

    T decode(Json stored);

    /** Reads the record as format 1 stored it. */
    T migrate(Json stored);
}
