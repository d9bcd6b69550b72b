package dev.millrace.server.cli.log;

import dev.millrace.failure.Code;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.json.Times;
import dev.millrace.json.Json;
import dev.millrace.log.Append;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.StreamId;
import dev.millrace.server.cli.base.ClientCommand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Append one event to a stream.")
public final class AppendCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "STREAM", description = "The stream's id.")
    private String stream = "";

    @Parameters(index = "1", paramLabel = "TYPE", description = "The event's type.")
    private String type = "";

    @Parameters(index = "2", paramLabel = "JSON", description = "The event's data.")
    private String data = "";

    @Option(
            names = "--expected",
            paramLabel = "VERSION",
            description = "any (default), none, exists, or the stream's last version.")
    private String expected = "any";

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "The event's id, which counts once in its stream. Default: a new UUID.")
    private @Nullable String id;

    @Option(names = "--time", paramLabel = "TIME", description = "When it happened. Default: now.")
    private @Nullable String time;

    @Option(names = "--metadata", paramLabel = "JSON", description = "A JSON object.")
    private String metadata = "{}";

    @Option(
            names = "--tag",
            paramLabel = "TAG",
            converter = TagConverter.class,
            description = "A tag. Repeat it for several.")
    private List<String> tags = new ArrayList<>();

    @Mixin
    private ConditionOptions unless = new ConditionOptions();

    @Override
    protected void run(RemoteMillrace client) {
        require(expected.matches("any|none|exists|\\d{1,18}"), "--expected takes any, none, exists or a version");
        require(!unless.hasOnlyAfter(), "--after needs a condition: --unless-tag, --unless-type or --unless");
        Payload payload = Payload.of(parse("the data", data, Json::parse));
        Instant happened = time == null
                ? null
                : Times.parse(time).orElseThrow(() -> Code.INVALID_INPUT.failure("--time must be " + Times.FORMS));
        var event = new NewEvent(
                id, type, payload, parse("--metadata", metadata, Json::parse), happened, new LinkedHashSet<>(tags));
        Expected expectation = Character.isDigit(expected.charAt(0))
                ? Expected.version(Long.parseLong(expected))
                : Expected.State.valueOf(expected.toUpperCase(Locale.ROOT));
        Appended answer = client.log()
                .appendAll(List.of(new Append(new StreamId(stream), expectation, List.of(event))), unless.conditions())
                .results()
                .get(0);
        show(
                answer,
                () -> out.line((answer.appended() == 0 ? "Already in " : "Appended to ") + stream + " as version "
                        + answer.version() + ", at position " + answer.position() + "."));
    }
}
