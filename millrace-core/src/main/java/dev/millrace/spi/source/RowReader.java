package dev.millrace.spi.source;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a source's rows as they are now, and passes each on as it arrives. It is for one thread. */
public interface RowReader extends AutoCloseable {
    /** Passes on the rows that have these keys, each under the key that a scan would give it. */
    void read(List<String> keys, Consumer<Row> found);

    /**
     * Passes on the next rows, in an order of the database's choice that never changes. No snapshot is kept between calls.
     *
     * @param after what the last call returned; null to begin
     * @return where to go on; null at the end
     */
    @Nullable
    String scan(@Nullable String after, int limit, Consumer<Row> found);

    @Override
    void close();
}
