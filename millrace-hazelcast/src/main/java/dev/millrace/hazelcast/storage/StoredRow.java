package dev.millrace.hazelcast.storage;

import com.hazelcast.internal.serialization.Data;
import dev.millrace.json.Json;
import dev.millrace.spi.query.QueryRow;
import java.util.List;

/** An entry as a query's row. It decodes only what the plan asks for. */
public record StoredRow(LocalMaps localMaps, Data pinnedKey, PackedEntry entry) implements QueryRow {
    @Override
    public String key() {
        return localMaps.unpin(pinnedKey);
    }

    @Override
    public List<Object> values(int field) {
        return entry.values(field);
    }

    @Override
    public Json document() {
        return entry.body();
    }
}
