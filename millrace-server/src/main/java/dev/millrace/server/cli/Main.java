package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Shell;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code millrace} command. */
@Command(
        name = "millrace",
        description = "An event log and the read models built from it, kept in step.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        footer = "%nExit codes: 0 done, 1 failed or differences found, 2 wrong usage.")
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(Shell.ofProcess(), args));
    }

    /** Runs a command, and returns its exit code. */
    static int run(Shell shell, String... args) {
        var output = new Output(shell);
        List<String> words = Commands.nameFirst(List.of(args));
        var parser = new CommandLine(new Main());
        Commands.addTo(parser, words, shell, output);
        parser.getCommandSpec()
                .version("millrace "
                        + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        int code = parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(26)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(new PrintWriter(shell.out(), true, UTF_8))
                .setErr(new PrintWriter(shell.err(), true, UTF_8))
                .setParameterExceptionHandler((e, given) -> misused(e, output))
                .execute(words.isEmpty() ? new String[] {"--help"} : words.toArray(String[]::new));
        return words.isEmpty() ? ExitCode.USAGE : code;
    }

    private static int misused(ParameterException e, Output output) {
        output.error(String.valueOf(e.getMessage()));
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            output.note("Did you mean " + unmatched.getSuggestions().get(0) + "?");
        } else if (e instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
            output.note("If that is no option, put -- before it.");
        }
        output.note("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return ExitCode.USAGE;
    }
}
