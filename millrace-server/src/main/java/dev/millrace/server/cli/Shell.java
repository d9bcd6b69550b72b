package dev.millrace.server.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * The surroundings that a command runs in.
 *
 * @param directory against which relative paths are resolved
 * @param watched whether a person sees standard error on a terminal
 */
record Shell(
        InputStream in,
        OutputStream out,
        OutputStream err,
        Map<String, String> environment,
        Path directory,
        boolean watched) {

    /** Java cannot tell whether standard error is a terminal, so the launcher says. */
    static Shell ofProcess() {
        return new Shell(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                Path.of(""),
                Boolean.getBoolean("millrace.terminal"));
    }
}
