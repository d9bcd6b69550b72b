package dev.millrace.jq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PVector;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/**
 * Changes that lie over a large container, which is shared rather than copied. A value can be replaced, or added at the end.
 * The changes of each version are kept in persistent collections, so the next version shares those too.
 *
 * @param <K> an index or a name
 */
final class Overlay<K extends Comparable<K>> {
    private final Function<K, @Nullable JsonNode> base;
    private TreePMap<K, JsonNode> settled = TreePMap.empty();

    /** The names that the base lacks, in order. */
    private PVector<String> added = TreePVector.empty();

    /** The changes of this version, while it is a draft. */
    private final Map<K, JsonNode> fresh = new LinkedHashMap<>(4);

    private Overlay(Function<K, @Nullable JsonNode> base, @Nullable Overlay<K> earlier) {
        this.base = base;
        if (earlier != null) {
            settled = earlier.settled;
            added = earlier.added;
        }
    }

    /** Returns how many places this version changes. */
    int changes() {
        return fresh.size();
    }

    /** Seals the changes and brings the measure up to date. Returns false if only a copy will do, as after a removal. */
    boolean settle(Measure measure) {
        if (fresh.values().stream().anyMatch(JsonNode::isMissingNode)) {
            return false;
        }
        fresh.replaceAll((key, value) -> JqValues.seal(value));
        fresh.forEach((key, value) -> {
            JsonNode old = before(key);
            measure.add(value);
            if (old != null) {
                measure.remove(old);
            } else if (key instanceof String name) {
                measure.addName(name);
            }
        });
        if (measure.deepest == 0) {
            return false;
        }
        settled = settled.plusAll(fresh);
        fresh.clear();
        return true;
    }

    private @Nullable JsonNode before(K key) {
        JsonNode value = settled.get(key);
        return value == null ? base.apply(key) : value;
    }

    private @Nullable JsonNode get(K key) {
        JsonNode value = fresh.get(key);
        return value == null ? before(key) : value;
    }

    /** An array's items. */
    static final class Items extends AbstractList<JsonNode> {
        final Overlay<Integer> overlay;
        private int size;

        Items(List<JsonNode> sealed) {
            overlay = sealed instanceof Items earlier
                    ? new Overlay<>(earlier.overlay.base, earlier.overlay)
                    : new Overlay<Integer>(index -> index < sealed.size() ? sealed.get(index) : null, null);
            size = sealed.size();
        }

        @Override
        public JsonNode get(int index) {
            return requireNonNull(overlay.get(index));
        }

        @Override
        public JsonNode set(int index, JsonNode value) {
            JsonNode old = get(index);
            overlay.fresh.put(index, value);
            return old;
        }

        @Override
        public boolean add(JsonNode value) {
            overlay.fresh.put(size++, value);
            return true;
        }

        @Override
        public int size() {
            return size;
        }
    }

    /** An object's properties. */
    static final class Properties extends AbstractMap<String, JsonNode> {
        final Overlay<String> overlay;
        private final Map<String, JsonNode> base;

        Properties(Map<String, JsonNode> sealed) {
            base = sealed instanceof Properties earlier ? earlier.base : sealed;
            overlay = new Overlay<String>(base::get, sealed instanceof Properties earlier ? earlier.overlay : null);
        }

        @Override
        public @Nullable JsonNode get(Object name) {
            return overlay.get((String) name);
        }

        @Override
        public @Nullable JsonNode put(String name, JsonNode value) {
            JsonNode old = get(name);
            if (old == null) {
                overlay.added = overlay.added.plus(name);
            }
            overlay.fresh.put(name, value);
            return old;
        }

        @Override
        public Set<Entry<String, JsonNode>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public Iterator<Entry<String, JsonNode>> iterator() {
                    return Stream.concat(base.keySet().stream(), overlay.added.stream())
                            .map(name -> Map.entry(name, requireNonNull(get(name))))
                            .iterator();
                }

                @Override
                public int size() {
                    return base.size() + overlay.added.size();
                }
            };
        }
    }
}
