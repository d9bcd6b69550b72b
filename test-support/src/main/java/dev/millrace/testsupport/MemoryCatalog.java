package dev.millrace.testsupport;

import dev.millrace.document.Catalog;
import dev.millrace.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

final class MemoryCatalog implements Catalog {
    private final Map<String, Stamped> records = new HashMap<>();

    @Override
    public synchronized Optional<Stamped> get(String name) {
        return Optional.ofNullable(records.get(name));
    }

    @Override
    public synchronized Map<String, Stamped> list(String prefix) {
        var found = new TreeMap<>(records);
        found.keySet().removeIf(name -> !name.startsWith(prefix));
        return found;
    }

    @Override
    public synchronized boolean compareAndSet(String name, long expectedStamp, Json value) {
        boolean isAsExpected = get(name).map(Stamped::stamp).orElse(ABSENT) == expectedStamp;
        if (isAsExpected) {
            records.put(name, new Stamped(expectedStamp + 1, value));
        }
        return isAsExpected;
    }

    @Override
    public synchronized void delete(String name) {
        records.remove(name);
    }

    synchronized Runnable snapshot() {
        Map<String, Stamped> saved = Map.copyOf(records);
        return () -> {
            synchronized (this) {
                records.clear();
                records.putAll(saved);
            }
        };
    }
}
