package dev.millrace.server.cli.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers on standard output and remarks on standard error, both in UTF-8. All text passes {@link TerminalText#escape}. */
public final class Output {
    private static final String CLEAR_LINE = "\r\033[K";
    private static final long PROGRESS_EVERY_NANOS = Duration.ofMillis(200).toNanos();

    private final OutputStream out;
    private final PrintStream err;
    private final boolean isTerminal;
    private final long started = System.nanoTime();
    private long progressed = started - PROGRESS_EVERY_NANOS;
    private boolean showsProgress;

    /** Thrown when the other end of standard output has been closed. */
    static final class BrokenPipe extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public Output(Shell shell) {
        out = new BufferedOutputStream(shell.out(), 1 << 16);
        err = new PrintStream(shell.err(), true, UTF_8);
        isTerminal = shell.isTerminal();
    }

    public void line(String text) {
        write(TerminalText.escape(text).getBytes(UTF_8));
    }

    /** Prints the error of something that has a name, if it has one. */
    public void errorOf(String name, @Nullable String error) {
        if (error != null) {
            line(name + ": " + error);
        }
    }

    /** Prints JSON byte for byte, on one line. */
    public void json(Json json) {
        write(json.bytes());
    }

    /** Prints a remark to standard error. */
    public void note(String text) {
        try {
            flush();
        } finally {
            err.println(TerminalText.escape(text));
        }
    }

    public void error(String message) {
        clearProgress();
        ("millrace: " + message).lines().map(TerminalText::escape).forEach(err::println);
    }

    /** Shows a progress line on a terminal, a few times a second at most. */
    public void progress(Supplier<String> text) {
        if (isTerminal && System.nanoTime() - progressed >= PROGRESS_EVERY_NANOS) {
            progressed = System.nanoTime();
            showsProgress = true;
            err.print(CLEAR_LINE + TerminalText.escape(text.get()));
        }
    }

    /** Shows how many records are done, and how fast. */
    public void progress(long records) {
        progress(() -> TerminalText.count(records, "record") + ", "
                + TerminalText.number(Math.round(records * 1e9 / (System.nanoTime() - started))) + " a second");
    }

    public void flush() {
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
                ? new BrokenPipe()
                : Code.STORAGE_FULL.failure("cannot write the output: " + cause.getMessage(), cause);
    }
}
