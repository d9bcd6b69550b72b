package dev.millrace.internal.term;

import dev.millrace.internal.concurrent.ReadMemory;
import dev.millrace.internal.concurrent.ReadScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the values that work on one row holds against the read's memory, once they are large. For one thread at a time. */
public final class RowMemory {
    private static final int FREE_BYTES = 64 << 10;
    private static final int BYTES_OF_A_VALUE = 48;

    private final ReadMemory memory = ReadScope.current().memory();
    private long held;
    private long counted;

    public void hold(@Nullable Object value) {
        if (value instanceof List<?> values) {
            values.forEach(this::hold);
        }
        held += BYTES_OF_A_VALUE + (value instanceof String text ? text.length() : 0);
        if (held - counted > FREE_BYTES) {
            memory.add(held - counted);
            counted = held;
        }
    }

    public void release() {
        if (counted > 0) {
            memory.add(-counted);
        }
        held = 0;
        counted = 0;
    }
}
