package dev.millrace.hazelcast.storage;

import com.hazelcast.query.extractor.ValueCollector;
import com.hazelcast.query.extractor.ValueExtractor;
import dev.millrace.spi.query.ValueOrder;

/** Gives Hazelcast's indexes the values of {@code field[number]}, as strings. */
public final class FieldExtractor implements ValueExtractor<Object, String> {
    public static final String ATTRIBUTE = "field";

    @Override
    @SuppressWarnings({"unchecked", "rawtypes"}) // The interface has the raw type.
    public void extract(Object entry, String number, ValueCollector collector) {
        for (Object value : ((PackedEntry) entry).values(Integer.parseInt(number))) {
            collector.addObject(ValueOrder.sortableInUtf16(value));
        }
    }
}
