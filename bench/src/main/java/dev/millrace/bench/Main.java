package dev.millrace.bench;

import dev.millrace.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the chosen suites one after another, and prints their results. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options = Options.parse(List.of(arguments));
        List<Suite> suites = Stream.of(Suite.values())
                .filter(suite -> suite.isWantedBy(options))
                .toList();
        if (suites.isEmpty() || options.names().stream().anyMatch(name -> name.startsWith("-"))) {
            System.err.println("usage: scripts/bench [--quick] [--json] [NAME...]; docs/performance.md names the rows");
            System.exit(2);
        }
        List<Result> results = new ArrayList<>();
        for (Suite suite : suites) {
            results.addAll(fork(suite, arguments));
        }
        if (options.json()) {
            Map<String, Object> byName = new LinkedHashMap<>();
            results.forEach(result -> byName.put(result.name(), result.summary()));
            System.out.println(Json.of(byName));
        } else {
            System.out.println(Result.line("row", "ratio", "Millrace: median (least to most)", "the other", "unit"));
            results.forEach(result -> System.out.println(result.line()));
        }
    }

    /** Returns the command that runs a class of this class path in a new JVM. */
    static List<String> java(List<String> options, Class<?> main, List<String> arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return Stream.of(
                        List.of(java.toString(), "-cp", System.getProperty("java.class.path")),
                        options,
                        List.of(main.getName()),
                        arguments)
                .flatMap(List::stream)
                .toList();
    }

    private static List<Result> fork(Suite suite, String[] arguments) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory("millrace-bench");
        try {
            Path results = directory.resolve("results.json");
            List<String> options = List.of(
                    suite == Suite.GRID ? "-Xmx8g" : "-Xmx3g",
                    "-Xms3g",
                    "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                    "-Dorg.slf4j.simpleLogger.log.dev.millrace=warn",
                    "-Dhazelcast.logging.type=slf4j",
                    "-Dmessagedb=" + System.getProperty("messagedb"));
            List<String> given = Stream.concat(
                            Stream.of(suite.name(), directory.toString(), results.toString()), Stream.of(arguments))
                    .toList();
            Process process = new ProcessBuilder(java(options, Suite.class, given))
                    .redirectErrorStream(true)
                    .start();
            process.getInputStream().transferTo(System.err);
            if (process.waitFor() != 0) {
                throw new IllegalStateException("the suite " + suite + " failed");
            }
            return List.of(Json.parse(Files.readAllBytes(results)).as(Result[].class));
        } finally {
            Run.delete(directory);
        }
    }
}
