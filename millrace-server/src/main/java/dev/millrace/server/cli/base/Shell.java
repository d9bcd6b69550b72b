package dev.millrace.server.cli.base;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * The streams, environment and directory with which a command runs.
 *
 * @param directory against which relative paths are resolved
 * @param isTerminal whether standard error is a terminal
 */
public record Shell(
        InputStream in,
        OutputStream out,
        OutputStream err,
        Map<String, String> environment,
        Path directory,
        boolean isTerminal) {

    /** Java cannot tell whether standard error is a terminal, so the launcher says. */
    public static Shell ofProcess() {
        return new Shell(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                Path.of(""),
                Boolean.getBoolean("millrace.terminal"));
    }
}
