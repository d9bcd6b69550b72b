package dev.millrace.bench;

import static java.util.Objects.requireNonNull;

import dev.millrace.Millrace;
import dev.millrace.view.After;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One suite's run: its sizes, its servers and the way in which everything is measured. */
final class Run {
    static final After HEAD = After.HEAD.waitingUpTo(Duration.ofMinutes(30));

    private static final int LEAST_TRIALS = 3;
    private static final int MOST_TRIALS = 7;

    /** A full run gives a row more than the least trials for as long as this lasts. */
    private static final Duration TRIALS_TIME = Duration.ofSeconds(45);

    private final Options options;
    private final Path directory;
    private final List<Result> results = new ArrayList<>();

    /** Gives one measurement. */
    interface Trial {
        double measure() throws Exception;
    }

    /** Something that takes time. */
    interface Action {
        void run() throws Exception;
    }

    /** One writer's next step. */
    interface Step {
        void run(int writer, long number) throws Exception;
    }

    Run(Options options, Path directory) {
        this.options = options;
        this.directory = directory;
    }

    static String server(String name) {
        return requireNonNull(System.getenv("MILLRACE_TEST_" + name), "MILLRACE_TEST_" + name + " is not set");
    }

    static String freshName() {
        return "bench" + Long.toHexString(ThreadLocalRandom.current().nextLong() >>> 16);
    }

    static double seconds(Action action) throws Exception {
        long began = System.nanoTime();
        action.run();
        return (System.nanoTime() - began) / 1e9;
    }

    /** A figure is worth nothing unless the work was done. */
    static void check(long found, long expected, String what) {
        if (found != expected) {
            throw new IllegalStateException(what + ": found " + found + " instead of " + expected);
        }
    }

    static void await(Callable<Boolean> condition) throws Exception {
        await(condition, 50);
    }

    static void await(Callable<Boolean> condition, int pauseMillis) throws Exception {
        long deadline = System.nanoTime() + HEAD.patience().toNanos();
        while (!condition.call()) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("the work did not finish");
            }
            Thread.sleep(pauseMillis);
        }
    }

    static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    boolean wants(String row) {
        return options.wants(row);
    }

    int size(int quick, int full) {
        return options.quick() ? quick : full;
    }

    Path freshDirectory() throws IOException {
        return Files.createTempDirectory(directory, "data");
    }

    Millrace.Builder millrace() throws IOException {
        return Millrace.builder().name(freshName()).data(freshDirectory());
    }

    /**
     * Warms up the sides of a row whose trials take each step a thousand times. HotSpot compiles a method fully only after 5,000 calls, and
     * until then it runs with counters, at half the speed.
     */
    void warmUpSteps(String row, Trial millrace, Trial other) throws Exception {
        for (int rounds = size(1, 10); rounds > 0 && wants(row); rounds--) {
            millrace.measure();
            other.measure();
        }
    }

    /** Warms both sides up, and then measures them in turn. */
    void compare(String row, String unit, Trial millrace, Trial other) throws Exception {
        compare(unit, millrace, Map.of(row, other));
    }

    /** Measures Millrace by itself. */
    void measure(String row, String unit, Trial millrace) throws Exception {
        if (wants(row)) {
            report(new Result(row, unit, inTurn(List.of(millrace)).get(0), List.of()));
        }
    }

    /** Measures Millrace once beside several others, each of which makes a row. */
    void compare(String unit, Trial millrace, Map<String, Trial> others) throws Exception {
        List<String> rows =
                others.keySet().stream().filter(this::wants).sorted().toList();
        if (!rows.isEmpty()) {
            List<List<Double>> figures =
                    inTurn(Stream.concat(Stream.of(millrace), rows.stream().map(others::get))
                            .toList());
            for (int row = 0; row < rows.size(); row++) {
                report(new Result(rows.get(row), unit, figures.get(0), figures.get(row + 1)));
            }
        }
    }

    private List<List<Double>> inTurn(List<Trial> sides) throws Exception {
        List<List<Double>> figures =
                sides.stream().<List<Double>>map(side -> new ArrayList<>()).toList();
        for (Trial warmUp : sides) {
            warmUp.measure();
        }
        long deadline = System.nanoTime() + (options.quick() ? 0 : TRIALS_TIME.toNanos());
        for (int trial = 0; trial < LEAST_TRIALS || (trial < MOST_TRIALS && System.nanoTime() < deadline); trial++) {
            for (int side = 0; side < sides.size(); side++) {
                figures.get(side).add(sides.get(side).measure());
            }
        }
        return figures;
    }

    void report(Result result) {
        if (wants(result.name())) {
            results.add(result);
            System.err.println(result.line());
        }
    }

    List<Result> results() {
        return results;
    }

    /** Has some threads take steps for a few seconds, and returns how many they took a second. */
    double rate(int writers, Step step) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(writers);
        try {
            long began = System.nanoTime();
            long deadline = began + Duration.ofMillis(size(1_500, 4_000)).toNanos();
            List<Callable<Long>> loops = IntStream.range(0, writers)
                    .<Callable<Long>>mapToObj(writer -> () -> {
                        long number = 0;
                        while (System.nanoTime() < deadline) {
                            step.run(writer, number++);
                        }
                        return number;
                    })
                    .toList();
            long steps = 0;
            for (Future<Long> loop : threads.invokeAll(loops)) {
                steps += loop.get();
            }
            return steps / ((System.nanoTime() - began) / 1e9);
        } finally {
            threads.shutdown();
        }
    }
}
