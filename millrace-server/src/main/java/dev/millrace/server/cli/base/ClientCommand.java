package dev.millrace.server.cli.base;

import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a server. */
public abstract class ClientCommand extends BaseCommand {
    private static final String DEFAULT_URL = "http://127.0.0.1:7700";

    @Option(names = "--json", order = 100, description = "Print JSON.")
    protected boolean json;

    @Option(names = "--stale", order = 99, description = "Never wait for a view to take in the newest events.")
    protected boolean stale;

    @Option(
            names = "--url",
            order = 101,
            paramLabel = "URL",
            description = "The server. Default: MILLRACE_URL, or " + DEFAULT_URL + ". MILLRACE_TOKEN holds the token.")
    private @Nullable String url;

    @Option(
            names = "--ca",
            order = 102,
            paramLabel = "FILE",
            description = "A private CA's certificate, as PEM. Default: MILLRACE_CA.")
    private @Nullable String authority;

    @Option(
            names = "--retry",
            order = 103,
            paramLabel = "SECONDS",
            description = "How long to try again where that is safe. Default: 30.")
    private int retrySeconds = 30;

    protected abstract void run(ApiClient client) throws IOException, InterruptedException;

    @Override
    protected final void run() throws IOException, InterruptedException {
        run(new ApiClient(
                setting(url, "MILLRACE_URL").orElse(DEFAULT_URL),
                shell.environment().get("MILLRACE_TOKEN"),
                setting(authority, "MILLRACE_CA")
                        .map(shell.directory()::resolve)
                        .orElse(null),
                Duration.ofSeconds(retrySeconds)));
    }

    /** Prints an answer as it came if {@code --json} is given. Otherwise converts it, and has it printed for people. */
    protected final <T> void show(Json answer, Class<T> type, Consumer<T> forPeople) {
        if (json) {
            out.json(answer);
        } else {
            forPeople.accept(answer.as(type));
        }
    }

    private Optional<String> setting(@Nullable String option, String variable) {
        return Optional.ofNullable(option)
                .or(() -> Optional.ofNullable(shell.environment().get(variable)).filter(value -> !value.isBlank()));
    }
}
