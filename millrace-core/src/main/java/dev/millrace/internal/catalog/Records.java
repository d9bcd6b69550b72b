package dev.millrace.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.document.Catalog;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's records of one kind. It is safe for any number of threads.
 *
 * <p>A record is stored as {@code [version, {properties}]}. A later release may add properties under the same version:
 * they are kept through every change, for as long as the object that holds them is there. It raises the version when
 * earlier releases must keep their hands off, and they then refuse the record.
 *
 * <p>Format 1 stored a bare value. Reading one rewrites it in a single compare-and-set, so a kill leaves either form.
 * Release 0.1.0 cannot read an array, so a process of that release stops working on the record.
 */
public final class Records<T> {
    public static final int VERSION = 2;

    private final Catalog catalog;
    private final RecordFormat<T> format;

    /**
     * A record as it was read or written.
     *
     * @param stored JSON's null if there is no record
     * @param hasUnknown whether it may hold properties that this release does not know
     */
    public record Read<T>(long stamp, T value, Json stored, boolean hasUnknown) {
        /** Stands for a record that does not exist. */
        public static <T> Read<T> absent(T value) {
            return new Read<>(Catalog.ABSENT, value, Json.NULL, false);
        }
    }

    public Records(Catalog catalog, RecordFormat<T> format) {
        this.catalog = catalog;
        this.format = format;
    }

    /**
     * Reads a record.
     *
     * @param absent what stands for it if there is none
     * @param last what was read before, which spares the decoding if nothing has changed
     * @throws MillraceException {@code newer_format}
     */
    public Read<T> get(String name, T absent, @Nullable Read<T> last) {
        while (true) {
            Optional<Catalog.Stamped> record = catalog.get(name);
            Optional<Read<T>> read =
                    record.isEmpty() ? Optional.of(Read.absent(absent)) : decode(name, record.get(), last);
            if (read.isPresent()) {
                return read.get();
            }
        }
    }

    public Optional<T> find(String name) {
        return catalog.get(name)
                .flatMap(record -> decode(name, record, null).map(Read::value).or(() -> find(name)));
    }

    /** Returns a record, which is the given one unless another was written first. */
    public T findOrAdd(String name, T value) {
        return find(name)
                .or(() -> replace(name, Read.absent(value), value).map(Read::value))
                .orElseGet(() -> findOrAdd(name, value));
    }

    /** Reads the records whose names begin with a prefix, as {@link #get} does. */
    public Map<String, Read<T>> list(String prefix, Function<String, @Nullable Read<T>> last) {
        while (true) {
            Map<String, Catalog.Stamped> records = catalog.list(prefix);
            Map<String, Read<T>> found = new TreeMap<>();
            records.forEach(
                    (name, record) -> decode(name, record, last.apply(name)).ifPresent(read -> found.put(name, read)));
            if (found.size() == records.size()) {
                return found;
            }
        }
    }

    /** Writes a record if it is still as it was seen, and returns it if so. */
    public Optional<Read<T>> replace(String name, Read<T> seen, T value) {
        Json stored = encode(value);
        if (seen.hasUnknown) {
            JsonNode merged = JsonCodec.tree(stored);
            keepUnknown(
                    JsonCodec.tree(seen.stored).get(1),
                    JsonCodec.tree(encode(seen.value)).get(1),
                    merged.get(1));
            stored = Json.of(merged);
        }
        return catalog.compareAndSet(name, seen.stamp, stored)
                ? Optional.of(new Read<>(seen.stamp + 1, value, stored, seen.hasUnknown))
                : Optional.empty();
    }

    /** Returns nothing if the record had to be migrated, and another process changed it first. */
    private Optional<Read<T>> decode(String name, Catalog.Stamped record, @Nullable Read<T> last) {
        Json stored = record.value();
        if (last != null && last.stamp == record.stamp() && last.stored.equals(stored)) {
            return Optional.of(last);
        }
        if (stored.bytes()[0] != '[') {
            T value = format.migrate(stored);
            return replace(name, new Read<>(record.stamp(), value, stored, false), value);
        }
        Json[] versionAndBody = stored.as(Json[].class);
        Limits.checkFormat("the catalog's record " + name, versionAndBody[0].as(Integer.class), VERSION);
        T value = format.decode(versionAndBody[1]);
        return Optional.of(new Read<>(record.stamp(), value, stored, !stored.equals(encode(value))));
    }

    private Json encode(T value) {
        return Json.of(List.of(VERSION, format.encode(value)));
    }

    /** Copies each property that is stored, but is not among those that this release would have written. */
    private static void keepUnknown(JsonNode stored, JsonNode known, JsonNode changed) {
        if (changed instanceof ObjectNode target && known.isObject()) {
            for (Map.Entry<String, JsonNode> property : stored.properties()) {
                String name = property.getKey();
                if (known.has(name)) {
                    keepUnknown(property.getValue(), known.get(name), target.path(name));
                } else {
                    target.putIfAbsent(name, property.getValue());
                }
            }
        }
    }
}
