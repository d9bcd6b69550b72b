package dev.millrace.server.cli.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all commands share: the shell, and how a failure becomes a message and an exit code. */
@Command(sortOptions = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init")
public abstract class BaseCommand implements Callable<Integer> {
    @Option(names = "--debug", order = 200, description = "Show a failure's stack trace.")
    private boolean debug;

    @Option(
            names = {"-h", "--help"},
            order = 201,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    protected CommandSpec spec;

    protected Shell shell;
    protected Output out;

    private int exitCode = ExitCode.OK;

    protected abstract void run() throws IOException, InterruptedException;

    public final BaseCommand in(Shell shell, Output out) {
        this.shell = shell;
        this.out = out;
        return this;
    }

    @Override
    public final Integer call() {
        try {
            try {
                run();
            } finally {
                out.flush();
            }
        } catch (ParameterException e) {
            throw e;
        } catch (Output.BrokenPipe e) {
            // As after `| head`: the reader has all that it wants.
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            markFailed();
            out.error(describe(e));
            if (debug) {
                e.printStackTrace(new PrintWriter(shell.err(), true, UTF_8));
            }
        }
        return exitCode;
    }

    /** Makes the command exit with 1. */
    protected final void markFailed() {
        exitCode = ExitCode.SOFTWARE;
    }

    /** Refuses the arguments as wrong usage unless a condition holds. */
    protected final void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    /** Parses an argument, and reports a failure as wrong usage. */
    protected final <T> T parse(String what, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (MillraceException | DateTimeException e) {
            throw new ParameterException(spec.commandLine(), what + ": " + e.getMessage(), e);
        }
    }

    /** Parses a throttle, and returns nothing for {@code off}. */
    protected final Optional<Double> rate(String text) {
        require(text.matches("off|(?=[\\d.]*[1-9])\\d+(\\.\\d+)?([eE]-?\\d)?"), "the rate is a number above 0, or off");
        return text.equals("off") ? Optional.empty() : Optional.of(Double.valueOf(text));
    }

    protected final Path resolve(Path path) {
        return shell.directory().resolve(path);
    }

    private static String describe(Throwable failure) {
        if (failure instanceof UncheckedIOException unchecked) {
            return describe(requireNonNull(unchecked.getCause()));
        } else if (failure instanceof NoSuchFileException missing) {
            return "there is no file " + missing.getFile();
        } else if (failure instanceof AccessDeniedException denied) {
            return "no permission to use " + denied.getFile();
        } else if (failure instanceof FileAlreadyExistsException taken) {
            return "a file is in the way at " + taken.getFile();
        } else if (failure instanceof MillraceException || failure instanceof IOException) {
            return String.valueOf(failure.getMessage());
        } else if (failure instanceof OutOfMemoryError) {
            return "out of memory; allow more, as in JAVA_OPTS=-Xmx2g";
        }
        return "unexpected " + failure + "; --debug shows where";
    }
}
