package dev.millrace.server.cli.source;

import dev.millrace.Millrace;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.postgres.Postgres;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.query.Field;
import dev.millrace.server.cli.base.BaseCommand;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.config.Configuration;
import dev.millrace.server.config.HttpSettings;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.server.serve.MillraceServer;
import dev.millrace.source.SourceStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Serve a PostgreSQL table, searchable and always current, with no file to write.")
@SuppressWarnings("NullAway.Init")
public final class FollowCommand extends BaseCommand {
    @Parameters(
            index = "0",
            paramLabel = "URL",
            description = "postgresql://user@host:5432/database. PGPASSWORD may hold the password.")
    private String address;

    @Parameters(index = "1", paramLabel = "TABLE", description = "The table, or SCHEMA.TABLE.")
    private String table;

    @Option(
            names = "--include",
            split = ",",
            paramLabel = "PATHS",
            description = "Related tables to nest in each row, such as album.artist,genre.")
    private List<String> includes = new ArrayList<>();

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port to serve on; 0 takes a free one. Default: 7700.")
    private int port = HttpSettings.DEFAULT.port();

    @Option(names = "--data", paramLabel = "DIR", description = "Where the copy is kept. Default: ./millrace-data.")
    private Path data = Path.of("millrace-data");

    private @Nullable SourceStatus shown;

    @Override
    protected void run() {
        require(port >= 0 && port <= 0xffff, "--port takes 0 to 65535");
        require(
                address.matches("postgres(ql)?://.*"),
                "URL must begin with postgresql://; other sources are declared in millrace.yaml");
        var settings = new FollowSettings(address, table, includes);
        PostgresSource given =
                Postgres.source(settings.name(), address).table(table).include(includes.toArray(String[]::new));
        String password = shell.environment().get("PGPASSWORD");
        PostgresSource source = password == null ? given : given.password(password);
        List<Field> fields = source.fields();
        MillraceServer.runUntilTerminated(
                Configuration.defaults().withPort(port).withData(resolve(data)).withSource(source),
                millrace -> {
                    int version = apply(millrace, settings, fields);
                    out.line(
                            "# For `millrace serve`, save this as millrace.yaml, and give any password in PGPASSWORD.");
                    settings.yaml(version, fields).lines().forEach(out::line);
                    out.flush();
                },
                server -> report(server, settings.name()));
    }

    /** There is no file in which to raise the version, so that is done here when the columns have changed. */
    private static int apply(Millrace millrace, FollowSettings settings, List<Field> fields) {
        int live = millrace.source(settings.name())
                .map(known -> JsonCodec.tree(known.definition()).path("version").asInt())
                .orElse(1);
        for (int version = live; ; version++) {
            try {
                millrace.apply(new ViewDefinitions().compile(settings.name(), settings.view(version, fields)));
                return version;
            } catch (MillraceException e) {
                if (e.code() != Code.DEFINITION_CONFLICT) {
                    throw e;
                }
            }
        }
    }

    private void report(MillraceServer server, String name) {
        SourceStatus now = server.millrace().sources().stream()
                .filter(status -> status.name().equals(name))
                .findFirst()
                .orElse(shown);
        SourceStatus before = shown;
        shown = now;
        if (now == null) {
            return;
        }
        if (before == null || before.state() != now.state() || !Objects.equals(before.error(), now.error())) {
            String text = switch (now.state()) {
                case SCANNING -> "Scanning " + table + "...";
                case FOLLOWING ->
                    "Following " + table + ", which has " + TerminalText.count(now.rows(), "row")
                            + ". Try: millrace search " + name + " TEXT --url " + server.url();
                case PAUSED -> "Paused.";
                case WAITING -> "Waiting: " + now.error();
            };
            text.lines().forEach(out::note);
        }
        if (now.state() == SourceStatus.State.SCANNING) {
            out.progress(() -> TerminalText.count(now.rows(), "row"));
        }
    }
}
