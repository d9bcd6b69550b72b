package dev.millrace.internal.view.live;

import dev.millrace.internal.view.read.CopyProbe;
import dev.millrace.internal.view.read.RoutedReader;
import dev.millrace.query.Query;
import dev.millrace.view.After;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What a live query reads.
 *
 * @param key the query or search, which is equal for those of one probe that have the same answer
 */
record LiveRequest<P>(CopyProbe probe, Object key, Query query, Function<After, RoutedReader.Undecoded<P>> read) {
    /** It matches within a string too, which only costs queries. */
    private static final Pattern CLOCK =
            Pattern.compile("\\b(now\\s*[(/-]|current_date|current_timestamp)", Pattern.CASE_INSENSITIVE);

    /** Returns whether its answer may change with no event. */
    boolean readsClock() {
        String condition = query.condition();
        return condition != null && CLOCK.matcher(condition).find();
    }
}
