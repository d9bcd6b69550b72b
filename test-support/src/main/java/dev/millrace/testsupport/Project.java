package dev.millrace.testsupport;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** What the build tells the tests. */
public final class Project {
    private Project() {}

    /** Returns the root of the checkout. */
    public static Path root() {
        return Path.of(System.getProperty("millrace.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** Returns a public data file from the folder beside the checkout, or skips the test. */
    public static Path sharedData(String name) {
        Path file = root().resolveSibling("shared").resolve("data").resolve(name);
        assumeTrue(Files.exists(file), "../shared/data/" + name + " is not there");
        return file;
    }

    /** Returns whether the big checks run at their full sizes. */
    public static boolean isLongRun() {
        return Boolean.getBoolean("millrace.long");
    }

    /** Returns the small size of a big check, or under {@code scripts/test --long} its full size. */
    public static int size(int small, int full) {
        return isLongRun() ? full : small;
    }
}
