package dev.millrace.hazelcast.request;

import com.hazelcast.cluster.Address;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.impl.NodeEngine;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.QueryClock;
import dev.millrace.internal.concurrent.ReadScope;
import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.concurrent.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sends requests to members and partitions. Every wait is bounded, and ends in {@code unavailable}. */
public final class RequestSender {
    /** Shorter than the time after which a silent member is removed from the cluster. */
    static final Duration LIMIT = Duration.ofSeconds(5);

    /** For calls that scan. A member that freezes meanwhile is dropped, which ends the wait sooner. */
    static final Duration LONG_LIMIT = Duration.ofSeconds(30);

    private static final Backoff PAUSES = Backoff.ofMillis(10, 10);
    private static final long CANCEL_AGAIN_MILLIS = 100;

    private final MemberService service;
    private final NodeEngine engine;
    private final Signal closed = new Signal();

    /** @param share null unless the call is part of a query */
    private record RemoteCall<R>(
            Address holder, @Nullable QueryShare share, CompletableFuture<PartialAnswer<R>> answer) {}

    public RequestSender(MemberService service) {
        this.service = service;
        this.engine = service.engine();
    }

    /** Sends a request to one member, once. */
    public <R> CompletableFuture<R> send(Address member, GridRequest<R> request) {
        return send(member, new RequestOperation(request));
    }

    private <R> CompletableFuture<R> send(Address member, RequestOperation operation) {
        return open(engine.getOperationService()
                .createInvocationBuilder(MemberService.NAME, operation, member)
                .setTryCount(1)
                .invoke());
    }

    /** Asks every member. */
    <R> Collection<R> askAll(GridRequest<R> request) {
        checkOpen();
        var answers = new HashMap<UUID, CompletableFuture<R>>();
        engine.getClusterService()
                .getMembers()
                .forEach(member -> answers.put(member.getUuid(), send(member.getAddress(), request)));
        return awaitAll(answers, LIMIT).values();
    }

    /** Serves a request for each partition on that partition's thread, which no migration overlaps. */
    <R> Map<Integer, R> onPartitions(PartitionSet partitions, Duration limit, IntFunction<GridRequest<R>> request) {
        checkOpen();
        var answers = new HashMap<Integer, CompletableFuture<R>>();
        for (int partition : partitions) {
            answers.put(
                    partition,
                    open(engine.getOperationService()
                            .createInvocationBuilder(
                                    MemberService.NAME, new RequestOperation(request.apply(partition)), partition)
                            .setAsync()
                            .invoke()));
        }
        return awaitAll(answers, limit);
    }

    /**
     * Sends each owner one request for all of its partitions, and asks again for those that were migrating, until each
     * partition has been served exactly once. This member's share runs on the caller's thread.
     */
    <R> List<R> onHolders(
            PartitionSet partitions, Duration limit, Function<PartitionSet, GridRequest<PartialAnswer<R>>> request) {
        long deadline = System.nanoTime() + limit.toNanos();
        var answers = new ArrayList<R>();
        PartitionSet missing = partitions;
        for (var wait = new Wait(closed, limit, PAUSES); ; wait.pause()) {
            checkOpen();
            for (PartialAnswer<R> served : askHolders(missing, deadline, request)) {
                answers.addAll(served.answers());
                missing = missing.minus(served.partitions());
            }
            // A member that stops empties its maps, and a read meanwhile would miss entries.
            checkOpen();
            if (missing.isEmpty()) {
                return answers;
            }
            if (wait.isOver()) {
                throw unavailable(missing.size() + " of its partitions are migrating or unreachable", null);
            }
        }
    }

    public boolean isClosed() {
        return closed.count() > 0;
    }

    void checkOpen() {
        service.health().failure().ifPresent(why -> {
            throw new MillraceException(Code.UNAVAILABLE, Service.GRID, why, null);
        });
        if (isClosed()) {
            throw Code.CLOSED.failure("this member has left the cluster");
        }
    }

    public void close() {
        closed.raise();
    }

    private <R> List<PartialAnswer<R>> askHolders(
            PartitionSet partitions, long deadline, Function<PartitionSet, GridRequest<PartialAnswer<R>>> request) {
        if (engine.getClusterService().getSize() == 1) {
            return List.of(serveHere(request.apply(partitions)));
        }
        Map<Address, List<Integer>> shares = new HashMap<>();
        for (int partition : partitions) {
            Address holder =
                    engine.getPartitionService().getPartition(partition, false).getOwnerOrNull();
            if (holder != null) {
                shares.computeIfAbsent(holder, address -> new ArrayList<>()).add(partition);
            }
        }
        List<Integer> mine = shares.remove(engine.getThisAddress());
        var remote = new ArrayList<RemoteCall<R>>();
        try {
            shares.forEach((holder, share) -> remote.add(call(holder, request.apply(PartitionSet.of(share)))));
            var served = new ArrayList<PartialAnswer<R>>();
            if (mine != null) {
                served.add(serveHere(request.apply(PartitionSet.of(mine))));
            }
            remote.forEach(call ->
                    served.add(call.share == null ? await(call.answer, deadline) : awaitShare(call.answer, deadline)));
            return served;
        } finally {
            remote.forEach(this::cancelIfUnfinished);
        }
    }

    /** A query's clock runs for all of its time in the grid, which spares reading it for each row. */
    private <R> R serveHere(GridRequest<R> request) {
        if (!isQuery(request)) {
            return request.serve(service);
        }
        ReadScope scope = ReadScope.current();
        scope.restart();
        QueryClock clock = scope.clock();
        boolean started = clock.start();
        try {
            return request.serve(service);
        } finally {
            clock.stop(started);
        }
    }

    private <R> RemoteCall<R> call(Address holder, GridRequest<PartialAnswer<R>> request) {
        QueryShare share = null;
        if (isQuery(request)) {
            ReadScope scope = ReadScope.current();
            scope.restart();
            share = QueryShare.of(scope.clock());
        }
        CompletableFuture<PartialAnswer<R>> answer = send(holder, new RequestOperation(request, share));
        return new RemoteCall<>(holder, share, answer.exceptionallyCompose(RequestSender::nothingIfGone));
    }

    /** Waits for another member's share of a query, for as long as the query's own bounds allow if it has a time limit. */
    private <R> PartialAnswer<R> awaitShare(CompletableFuture<PartialAnswer<R>> answer, long deadline) {
        ReadScope scope = ReadScope.current();
        boolean started = scope.clock().start();
        try {
            while (!awaitUntil(answer, System.nanoTime() + ReadScope.POLL_NANOS / 2)) {
                scope.check();
                checkOpen();
                if (scope.clock().limit().isEmpty() && System.nanoTime() - deadline > 0) {
                    throw noAnswer();
                }
            }
        } finally {
            scope.clock().stop(started);
        }
        for (R part : answer.join().answers()) {
            if (part instanceof RunPlan.Tallied tallied && tallied.tally() instanceof byte[] encoded) {
                scope.memory().add(encoded.length);
            }
        }
        return answer.join();
    }

    /** Asks again while the member does not know the share, which may still be on its way or in a queue. */
    @SuppressWarnings("FutureReturnValueIgnored") // A member that cannot be told stops at the time limit.
    private void cancelIfUnfinished(RemoteCall<?> call) {
        if (call.share != null && !call.answer.isDone() && !isClosed()) {
            send(call.holder, new QueryShare.Cancel(call.share.id())).thenAccept(found -> {
                if (!found) {
                    engine.getExecutionService()
                            .schedule(() -> cancelIfUnfinished(call), CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS);
                }
            });
        }
    }

    private static <R> CompletableFuture<PartialAnswer<R>> nothingIfGone(Throwable failure) {
        return failure.getCause() instanceof RetryableException
                ? CompletableFuture.completedFuture(PartialAnswer.nothing())
                : CompletableFuture.failedFuture(failure);
    }

    /** Hazelcast's futures would run each later stage on a pool; a plain one runs them on the thread that answers. */
    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // A call's response is what its request returned.
    private static <R> CompletableFuture<R> open(CompletableFuture<Message> call) {
        var answer = new CompletableFuture<R>();
        call.whenCompleteAsync(
                (message, failure) -> {
                    if (failure == null) {
                        answer.complete((R) message.content());
                    } else {
                        answer.completeExceptionally(
                                failure instanceof CompletionException ? failure : new CompletionException(failure));
                    }
                },
                Runnable::run);
        return answer;
    }

    private <K, R> Map<K, R> awaitAll(Map<K, CompletableFuture<R>> calls, Duration limit) {
        await(
                CompletableFuture.allOf(calls.values().toArray(CompletableFuture<?>[]::new)),
                System.nanoTime() + limit.toNanos());
        checkOpen();
        var answers = new HashMap<K, R>();
        calls.forEach((key, call) -> answers.put(key, call.join()));
        return answers;
    }

    private <R> R await(CompletableFuture<R> answer, long deadline) {
        if (!awaitUntil(answer, deadline)) {
            throw noAnswer();
        }
        return answer.join();
    }

    /** Returns whether the answer came in time, and throws if it is a failure. */
    private boolean awaitUntil(CompletableFuture<?> answer, long deadline) {
        try {
            answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            checkOpen();
            throw e.getCause() instanceof MillraceException known
                    ? known
                    : unavailable("a call to a member failed with " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted while it waited for the grid", e);
        }
    }

    private static boolean isQuery(GridRequest<?> request) {
        return request instanceof RunPlan;
    }

    private static MillraceException noAnswer() {
        return unavailable("a member did not answer in time", null);
    }

    private static MillraceException unavailable(String why, @Nullable Throwable cause) {
        return new MillraceException(
                Code.UNAVAILABLE, Service.GRID, "the grid is unavailable: " + why + "; try again", cause);
    }
}
