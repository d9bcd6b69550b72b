package dev.millrace.server.http.route;

import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Limits how many reads work at once, and so the memory of what they have fetched and not yet counted. A read gives up its
 * permit whenever it waits. The log, the index and single documents have separate permits, so that a store that hangs does
 * not stop reads of the others.
 */
record ReadPermits(Semaphore free, Duration queueing) {
    static ReadPermits forPages(HttpLimits limits) {
        return new ReadPermits(new Semaphore(limits.pages(), true), limits.queueing());
    }

    static ReadPermits forItems(HttpLimits limits) {
        return new ReadPermits(new Semaphore(limits.items(), true), limits.queueing());
    }

    <T> T take(Supplier<T> read) {
        T answer = ReadScope.current().withPermit(free, queueing, read);
        if (answer == null) {
            throw HttpErrors.overloaded("reads waiting");
        }
        return answer;
    }
}
