package dev.millrace.server.cli;

import dev.millrace.server.cli.base.BaseCommand;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.serve.MillraceServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Run the server until SIGTERM or Ctrl-C.")
final class ServeCommand extends BaseCommand {
    private static final Path DEFAULT_FILE = Path.of("millrace.yaml");

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings. Default: ./millrace.yaml, if it exists.")
    private @Nullable Path file;

    @Option(names = "--port", paramLabel = "N", description = "Replaces http.port; 0 takes a free one.")
    private @Nullable Integer port;

    @Option(names = "--data", paramLabel = "DIR", description = "Replaces data, the directory of the embedded parts.")
    private @Nullable Path data;

    @Override
    protected void run() {
        require(port == null || (port >= 0 && port <= 0xffff), "--port takes 0 to 65535");
        Configuration configuration = file == null && Files.notExists(resolve(DEFAULT_FILE))
                ? Configuration.defaults()
                : Configuration.load(resolve(file == null ? DEFAULT_FILE : file), shell.environment());
        if (port != null) {
            configuration = configuration.withPort(port);
        }
        MillraceServer.runUntilTerminated(data == null ? configuration : configuration.withData(resolve(data)));
    }
}
