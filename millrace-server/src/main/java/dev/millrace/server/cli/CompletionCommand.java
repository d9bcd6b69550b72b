package dev.millrace.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.server.cli.base.BaseCommand;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(description = "Print the completion script for bash and zsh: source <(millrace completion)")
final class CompletionCommand extends BaseCommand {
    @Override
    protected void run() throws IOException {
        shell.out()
                .write(AutoComplete.bash(spec.root().name(), spec.root().commandLine())
                        .getBytes(UTF_8));
    }
}
