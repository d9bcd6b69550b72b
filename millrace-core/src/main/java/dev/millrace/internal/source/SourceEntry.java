package dev.millrace.internal.source;

import dev.millrace.source.Keep;

/**
 * A source's record in the log's store, which all members and sites see. It holds no address.
 *
 * @param rescans how often operators have asked for a scan
 * @param asks how often other members' reads have asked the source to catch up
 */
record SourceEntry(
        String name,
        Keep keep,
        boolean hasRows,
        String database,
        boolean paused,
        boolean dropped,
        long rescans,
        long asks) {
    SourceEntry withPause(boolean paused) {
        return new SourceEntry(name, keep, hasRows, database, paused, dropped, rescans, asks);
    }

    SourceEntry asDropped() {
        return new SourceEntry(name, keep, hasRows, database, false, true, rescans, asks);
    }

    SourceEntry declaredIn(String database, boolean hasRows) {
        return new SourceEntry(name, keep, hasRows, database, paused, false, rescans, asks);
    }

    SourceEntry plusRescan() {
        return new SourceEntry(name, keep, hasRows, database, paused, dropped, rescans + 1, asks);
    }

    SourceEntry plusAsk() {
        return new SourceEntry(name, keep, hasRows, database, paused, dropped, rescans, asks + 1);
    }
}
