package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.function.Supplier;

/** Answers on standard output and remarks on standard error, both in UTF-8. All text passes {@link Text#harmless}. */
final class Output {
    private static final String CLEAR_LINE = "\r\033[K";
    private static final long PROGRESS_EVERY_NANOS = Duration.ofMillis(200).toNanos();

    private final OutputStream out;
    private final PrintStream err;
    private final boolean watched;
    private final long started = System.nanoTime();
    private long progressed = started - PROGRESS_EVERY_NANOS;
    private boolean showsProgress;

    /** Thrown when the other end of standard output has been closed. */
    static final class ReaderGone extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Output(Shell shell) {
        out = new BufferedOutputStream(shell.out(), 1 << 16);
        err = new PrintStream(shell.err(), true, UTF_8);
        watched = shell.watched();
    }

    void line(String text) {
        write(Text.harmless(text).getBytes(UTF_8));
    }

    /** Prints JSON byte for byte, on one line. */
    void json(Json json) {
        write(json.bytes());
    }

    /** Prints a remark that is no part of the answer. */
    void note(String text) {
        try {
            flush();
        } finally {
            err.println(Text.harmless(text));
        }
    }

    void complain(String message) {
        clearProgress();
        ("millrace: " + message).lines().map(Text::harmless).forEach(err::println);
    }

    /** Shows a passing line on a terminal, a few times a second at most. */
    void progress(Supplier<String> text) {
        if (watched && System.nanoTime() - progressed >= PROGRESS_EVERY_NANOS) {
            progressed = System.nanoTime();
            showsProgress = true;
            err.print(CLEAR_LINE + Text.harmless(text.get()));
        }
    }

    /** Shows how many records are done, and how fast. */
    void progress(long records) {
        progress(() -> Text.count(records, "record") + ", "
                + Text.number(Math.round(records * 1e9 / (System.nanoTime() - started))) + " a second");
    }

    void flush() {
        clearProgress();
        try {
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void write(byte[] line) {
        clearProgress();
        try {
            out.write(line);
            out.write('\n');
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void clearProgress() {
        if (showsProgress) {
            showsProgress = false;
            err.print(CLEAR_LINE);
        }
    }

    private static RuntimeException failure(IOException cause) {
        return "Broken pipe".equals(cause.getMessage())
                ? new ReaderGone()
                : new MillraceException(Code.STORAGE_FULL, "cannot write the output: " + cause.getMessage(), cause);
    }
}
