package dev.millrace.document;

import java.util.Set;

/** Tells which keys of a collection have changed. For one thread at a time. */
public interface ChangeFeed extends AutoCloseable {
    /**
     * Returns a bounded batch of what has changed since the last call, perhaps after waiting a moment for it. A read of
     * the store that begins afterwards sees those changes. A feed that has thrown can only be closed.
     */
    Changes poll();

    @Override
    void close();

    /**
     * A batch of changes.
     *
     * @param historyLost whether any key at all may have changed, as on a feed that began without a token. The feed
     *     tells every change that a read begun after this batch could miss
     * @param token from which another feed can go on, or at least tell that history was lost
     */
    record Changes(Set<String> keys, boolean historyLost, String token) {}
}
