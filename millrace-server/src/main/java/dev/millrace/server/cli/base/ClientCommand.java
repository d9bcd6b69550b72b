package dev.millrace.server.cli.base;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.internal.task.Daemons;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.view.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a server. */
public abstract class ClientCommand extends BaseCommand {
    private static final String DEFAULT_URL = "http://127.0.0.1:7700";
    private static final Duration TIMEOUT = Duration.ofSeconds(45);
    private static final ClientSettings.Cures CURES = new ClientSettings.Cures(
            "start one with `millrace serve`, or name another with --url or MILLRACE_URL",
            "--url or MILLRACE_URL",
            "MILLRACE_TOKEN",
            "--ca");

    @Option(names = "--json", order = 100, description = "Print JSON.")
    protected boolean json;

    @Option(names = "--stale", order = 99, description = "Never wait for a view to take in the newest events.")
    protected boolean stale;

    @Option(
            names = "--url",
            order = 101,
            paramLabel = "URL",
            description = "The server, or several members with commas between. Default: MILLRACE_URL, or " + DEFAULT_URL
                    + ". MILLRACE_TOKEN holds the token.")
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

    protected abstract void run(RemoteMillrace client) throws IOException, InterruptedException;

    @Override
    protected final void run() throws IOException, InterruptedException {
        require(retrySeconds >= 0, "--retry counts from 0");
        // Loading Jackson takes as long as setting up HTTP, so the two go side by side.
        Daemons.named("loading")
                .newThread(() -> WireJson.write(WireJson.<Problems>read(Json.EMPTY_OBJECT.bytes(), Problems.class)))
                .start();
        ClientSettings settings = ClientSettings.of(setting(url, "MILLRACE_URL").orElse(DEFAULT_URL));
        settings.token = shell.environment().get("MILLRACE_TOKEN");
        settings.authority = setting(authority, "MILLRACE_CA")
                .map(shell.directory()::resolve)
                .orElse(null);
        settings.retryFor = Duration.ofSeconds(retrySeconds);
        settings.timeout = TIMEOUT.plus(settings.retryFor);
        settings.waitsForScans = true;
        settings.cures = CURES;
        try (var client = new RemoteMillrace(settings)) {
            run(client);
        }
    }

    /** Prints an answer in the form that HTTP gives it if {@code --json} is given, and otherwise has it printed for people. */
    protected final void show(Object answer, Runnable forPeople) {
        if (json) {
            out.json(WireJson.write(answer));
        } else {
            forPeople.run();
        }
    }

    private Optional<String> setting(@Nullable String option, String variable) {
        return Optional.ofNullable(option)
                .or(() -> Optional.ofNullable(shell.environment().get(variable)).filter(value -> !value.isBlank()));
    }
}
