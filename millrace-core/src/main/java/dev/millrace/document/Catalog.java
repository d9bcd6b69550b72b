package dev.millrace.document;

import dev.millrace.json.Json;
import java.util.Map;
import java.util.Optional;

/**
 * Small named records, changed by compare-and-set: the views' generations, the consumers' settings and the followers'
 * checkpoints. Reads see every acknowledged write of every process, and writes are durable when they return.
 */
public interface Catalog {
    /**
     * A record as it was read.
     *
     * @param stamp 1 at first, and one more with each write
     */
    record Stamped(long stamp, Json value) {}

    /** The stamp to expect of a record that does not exist. */
    long ABSENT = 0;

    Optional<Stamped> get(String name);

    /** Returns the records whose names begin with a prefix. */
    Map<String, Stamped> list(String prefix);

    /** Writes a record if its stamp is as expected, and says whether it was. */
    boolean compareAndSet(String name, long expectedStamp, Json value);

    /** Removes a record if it is there. */
    void delete(String name);
}
