package dev.millrace.internal.consumer;

import dev.millrace.failure.Code;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One handing over of events to the handler's threads. Each thread takes the earliest event whose key has no call under
 * way, so one thread goes in log order. A key stops at its first failure. A call that passes its time limit is left
 * running, since an interrupt would close the files of an embedded store that it may be in.
 */
final class Turn {
    /**
     * What has become of the events. Those that it does not account for were not reached.
     *
     * @param failures by key
     * @param blocked the keys for which a call from an earlier turn is still under way
     */
    record Result(Set<Position> handled, Map<String, Failure> failures, Set<String> blocked) {}

    record Failure(Event event, String message) {}

    /** One key's events that have yet to be handled. */
    private record Lane(String key, Deque<Event> events) {
        Event next() {
            return events.element();
        }
    }

    /** Reporting a failure takes memory, which may be what is lacking. */
    private static final Optional<String> UNDESCRIBED =
            Optional.of("the handler failed, and the process may be out of memory");

    private final HandlerInvoker invoker;
    private final Calls calls;
    private final Run run;
    private final Instant began;
    private final long limitNanos;

    // Guarded by this.
    private final Result result = new Result(new HashSet<>(), new HashMap<>(), new HashSet<>());
    private final PriorityQueue<Lane> ready =
            new PriorityQueue<>(Comparator.comparing(lane -> lane.next().position()));
    /** The calls that are waited for, oldest first. */
    private final Map<String, Call> underWay = new LinkedHashMap<>();

    private boolean hasBegun;
    private boolean isOver;

    private record Call(Lane lane, Event event, long beganNanos) {}

    Turn(HandlerInvoker invoker, Calls calls, Run run, List<Event> events, Instant began) {
        this.invoker = invoker;
        this.calls = calls;
        this.run = run;
        this.began = began;
        this.limitNanos = invoker.consumer().definition().timeLimit().toNanos();
        events.stream()
                .collect(Collectors.groupingBy(invoker.consumer()::keyOf, Collectors.toCollection(ArrayDeque::new)))
                .forEach((key, own) -> ready.add(new Lane(key, own)));
    }

    Result play(Executor workers, int threads) {
        try {
            for (int left = Math.min(threads, ready.size()); left > 0; left--) {
                workers.execute(this::work);
            }
            return await();
        } finally {
            end();
        }
    }

    private void work() {
        for (Call call = begin(); call != null; call = begin()) {
            Optional<String> failure = null;
            try {
                failure = invoker.call(call.event);
            } finally {
                finish(call, failure == null ? UNDESCRIBED : failure);
                if (failure == null) {
                    end();
                }
            }
        }
    }

    /** Returns the next call for this thread to make, if there is one. */
    private synchronized @Nullable Call begin() {
        while (!isOver && !ready.isEmpty()) {
            if (hasBegun && invoker.isTurnOver(run, began)) {
                isOver = true;
                break;
            }
            hasBegun = true;
            Lane lane = ready.remove();
            if (!calls.begin(lane.key)) {
                result.blocked.add(lane.key);
            } else if (calls.takeLateSuccess(run, lane.next())) {
                calls.end(lane.key);
                advance(lane);
            } else {
                var call = new Call(lane, lane.next(), System.nanoTime());
                underWay.put(lane.key, call);
                return call;
            }
        }
        notifyAll();
        return null;
    }

    private synchronized void finish(Call call, Optional<String> failure) {
        String key = call.lane.key;
        try {
            if (underWay.remove(key) == null) {
                calls.endedLate(run, call.event, failure.isEmpty());
            } else if (failure.isPresent()) {
                result.failures.put(key, new Failure(call.event, failure.get()));
            } else {
                advance(call.lane);
            }
        } finally {
            calls.end(key);
        }
    }

    private void advance(Lane lane) {
        result.handled.add(lane.events.remove().position());
        if (!lane.events.isEmpty()) {
            ready.add(lane);
        }
    }

    private synchronized Result await() {
        while (!underWay.isEmpty() || !(isOver || ready.isEmpty())) {
            Call oldest = underWay.values().stream().findFirst().orElse(null);
            long left = oldest == null ? limitNanos : limitNanos - (System.nanoTime() - oldest.beganNanos);
            if (oldest != null && left <= 0) {
                abandon(oldest);
                continue;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                throw Code.CLOSED.failure("the thread was interrupted while it waited for a consumer's handler", e);
            }
        }
        isOver = true;
        return result;
    }

    private void abandon(Call call) {
        String key = call.lane.key;
        isOver = true;
        underWay.remove(key);
        calls.passedLimit();
        result.failures.put(key, new Failure(call.event, invoker.overdue(key, call.event)));
    }

    private synchronized void end() {
        isOver = true;
        notifyAll();
    }
}
