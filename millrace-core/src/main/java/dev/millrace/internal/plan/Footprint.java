package dev.millrace.internal.plan;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates what values take on the heap, headers and references included. */
final class Footprint {
    /** Of an entry in a map, with the small objects that hold its key and value. */
    static final int ENTRY_BYTES = 128;

    private Footprint() {}

    static long of(@Nullable Object value) {
        if (value instanceof List<?> values) {
            long bytes = 48;
            for (Object element : values) {
                bytes += of(element);
            }
            return bytes;
        }
        if (value instanceof String text) {
            return 52 + (isLatin1(text) ? 1L : 2L) * text.length();
        }
        if (value instanceof BigDecimal number) {
            return number.precision() <= 18 ? 44 : 104 + number.precision() / 2;
        }
        return value == null || value instanceof Boolean ? 4 : 28;
    }

    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
