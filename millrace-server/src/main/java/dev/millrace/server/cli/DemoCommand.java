package dev.millrace.server.cli;

import dev.millrace.server.cli.base.BaseCommand;
import dev.millrace.server.cli.base.Shell;
import dev.millrace.server.demo.Demo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(description = "Take a tour on made-up shop events, in a temporary directory.")
final class DemoCommand extends BaseCommand implements Demo.Stage {
    @Override
    protected void run() throws IOException {
        Demo.play(this);
    }

    @Override
    public void say(String text) {
        text.lines().forEach(out::line);
        out.flush();
    }

    @Override
    public boolean execute(Path directory, String url, String... arguments) {
        var inside = new Shell(
                InputStream.nullInputStream(),
                shell.out(),
                shell.err(),
                Map.of("MILLRACE_URL", url),
                directory,
                shell.isTerminal());
        return Main.run(inside, arguments) == 0;
    }
}
