package dev.millrace.hazelcast;

import com.hazelcast.cluster.Address;
import com.hazelcast.spi.exception.RetryableException;
import com.hazelcast.spi.impl.NodeEngine;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.concurrent.Signal;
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
final class Calls {
    /** Below the time in which a silent member is dropped. */
    static final Duration LIMIT = Duration.ofSeconds(5);

    /** For calls that scan. A member that freezes meanwhile is dropped, which ends the wait sooner. */
    static final Duration LONG_LIMIT = Duration.ofSeconds(30);

    private static final Duration PAUSE = Duration.ofMillis(10);

    private final MemberService service;
    private final NodeEngine engine;
    private final Signal closed = new Signal();

    Calls(MemberService service) {
        this.service = service;
        this.engine = service.engine();
    }

    /** Sends a request to one member, once. */
    <R> CompletableFuture<R> send(Address member, Request<R> request) {
        return open(engine.getOperationService()
                .createInvocationBuilder(MemberService.NAME, new Call(request), member)
                .setTryCount(1)
                .invoke());
    }

    /** Asks every member. */
    <R> Collection<R> askAll(Request<R> request) {
        checkOpen();
        var answers = new HashMap<UUID, CompletableFuture<R>>();
        engine.getClusterService()
                .getMembers()
                .forEach(member -> answers.put(member.getUuid(), send(member.getAddress(), request)));
        return awaitAll(answers, LIMIT).values();
    }

    /** Serves a request for each partition on that partition's thread, which no migration overlaps. */
    <R> Map<Integer, R> onPartitions(PartitionSet partitions, Duration limit, IntFunction<Request<R>> request) {
        checkOpen();
        var answers = new HashMap<Integer, CompletableFuture<R>>();
        for (int partition : partitions) {
            answers.put(
                    partition,
                    open(engine.getOperationService()
                            .createInvocationBuilder(MemberService.NAME, new Call(request.apply(partition)), partition)
                            .setAsync()
                            .invoke()));
        }
        return awaitAll(answers, limit);
    }

    /**
     * Asks each holder of some of the partitions once for all of its own, and asks again for those that were on the
     * move, until each has been served exactly once. This member's part runs on the caller's thread.
     */
    <R> List<R> onHolders(PartitionSet partitions, Duration limit, Function<PartitionSet, Request<Served<R>>> request) {
        long deadline = System.nanoTime() + limit.toNanos();
        var answers = new ArrayList<R>();
        PartitionSet missing = partitions;
        while (true) {
            checkOpen();
            for (Served<R> served : askHolders(missing, deadline, request)) {
                answers.addAll(served.answers());
                missing = missing.minus(served.partitions());
            }
            // A member that stops empties its maps, and a read meanwhile would miss entries.
            checkOpen();
            if (missing.isEmpty()) {
                return answers;
            }
            if (System.nanoTime() - deadline > 0) {
                throw unavailable(missing.size() + " of its partitions are changing hands or out of reach", null);
            }
            closed.awaitChange(0, PAUSE);
        }
    }

    boolean isClosed() {
        return closed.count() > 0;
    }

    void checkOpen() {
        service.vitals().failure().ifPresent(why -> {
            throw new MillraceException(Code.UNAVAILABLE, Service.GRID, why, null);
        });
        if (isClosed()) {
            throw new MillraceException(Code.CLOSED, "this member has left the cluster");
        }
    }

    void close() {
        closed.raise();
    }

    private <R> List<Served<R>> askHolders(
            PartitionSet partitions, long deadline, Function<PartitionSet, Request<Served<R>>> request) {
        if (engine.getClusterService().getSize() == 1) {
            return List.of(request.apply(partitions).serve(service));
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
        var remote = new ArrayList<CompletableFuture<Served<R>>>();
        shares.forEach((holder, share) -> remote.add(
                send(holder, request.apply(PartitionSet.of(share))).exceptionallyCompose(Calls::nothingIfGone)));
        var served = new ArrayList<Served<R>>();
        if (mine != null) {
            served.add(request.apply(PartitionSet.of(mine)).serve(service));
        }
        remote.forEach(answer -> served.add(await(answer, deadline)));
        return served;
    }

    private static <R> CompletableFuture<Served<R>> nothingIfGone(Throwable failure) {
        return failure.getCause() instanceof RetryableException
                ? CompletableFuture.completedFuture(Served.nothing())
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
        try {
            return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw unavailable("a member did not answer in time", e);
        } catch (ExecutionException e) {
            checkOpen();
            throw e.getCause() instanceof MillraceException known
                    ? known
                    : unavailable("a call to a member failed with " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(Code.CLOSED, "the thread was interrupted while it waited for the grid", e);
        }
    }

    private static MillraceException unavailable(String why, @Nullable Throwable cause) {
        return new MillraceException(
                Code.UNAVAILABLE, Service.GRID, "the grid is unavailable: " + why + "; try again", cause);
    }
}
