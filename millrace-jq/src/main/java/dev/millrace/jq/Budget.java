package dev.millrace.jq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * The limits on one run of a program. Only steps and nesting are counted, never time or the stack's real size, because
 * every member must stop at the same place. Going past the budget is not a {@link JqError}, so no {@code try} hides it.
 */
final class Budget {
    private static final long BASE_STEPS = 10_000_000;
    private static final long STEPS_PER_WEIGHT = 16;
    private static final int NESTING = 50_000;

    /** The nesting that fits any caller's stack. A run that nests deeper starts again on a thread of its own. */
    private static final int SHALLOW_NESTING = 800;

    private static final long DEEP_STACK_BYTES = 512L << 20;
    private static final ThreadLocal<Budget> CURRENT = new ThreadLocal<>();

    private final long steps;
    private final int mostNesting;
    private long spent;
    private int nesting;
    private JsonNode latest = NullNode.instance;

    private Budget(long steps, int mostNesting) {
        this.steps = steps;
        this.mostNesting = mostNesting;
    }

    /** Runs work under a budget that grows with its input. The work must be pure, because it may be restarted. */
    static <T> T run(long inputWeight, Supplier<T> work) {
        long steps = BASE_STEPS + STEPS_PER_WEIGHT * Math.min(inputWeight, JqValues.MOST_WEIGHT);
        try {
            return new Budget(steps, SHALLOW_NESTING).cover(work);
        } catch (StackOverflowError tooShallow) {
            try {
                return CompletableFuture.supplyAsync(() -> new Budget(steps, NESTING).cover(work), Budget::startDeep)
                        .join();
            } catch (CompletionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
    }

    static Budget current() {
        return requireNonNull(CURRENT.get());
    }

    static void spend(long steps) {
        current().take(steps);
    }

    /** Charges for what is also done outside any run, such as reading a string to store it. */
    static void spendIfRunning(long steps) {
        Budget budget = CURRENT.get();
        if (budget != null) {
            budget.take(steps);
        }
    }

    /** Begins to evaluate an expression, and returns what to give to {@link #leave}. */
    int enter() {
        take(1);
        if (nesting >= mostNesting) {
            if (mostNesting == SHALLOW_NESTING) {
                throw new StackOverflowError();
            }
            throw JqProgram.failed("it recursed too deeply; end the recursion, or loop with reduce, foreach or range");
        }
        return nesting++;
    }

    void leave(int outer) {
        nesting = outer;
    }

    /** Charges the budget for passing a value on.  */
    void pass(JsonNode value) {
        latest = value;
        take(1);
    }

    /** Charges the budget for an error of the library, which records the stack and prints the whole value that it met. */
    void payForLibraryError() {
        take(100 + JqValues.weight(latest) / 4);
    }

    private void take(long more) {
        spent += more;
        if (spent > steps) {
            throw JqProgram.failed("it ran away: one event took over " + steps
                    + " steps; look for an endless loop, or do less for each event");
        }
    }

    private <T> T cover(Supplier<T> work) {
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(null);
        }
    }

    private static void startDeep(Runnable work) {
        var thread = new Thread(null, work, "millrace deep jq", DEEP_STACK_BYTES);
        thread.setDaemon(true);
        thread.start();
    }
}
