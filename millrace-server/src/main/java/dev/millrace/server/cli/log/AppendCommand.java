package dev.millrace.server.cli.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
    protected void run(ApiClient client) {
        require(expected.matches("any|none|exists|\\d{1,18}"), "--expected takes any, none, exists or a version");
        require(!unless.hasOnlyAfter(), "--after needs a condition: --unless-tag, --unless-type or --unless");
        Map<String, Object> event = new HashMap<>();
        event.put("id", id == null ? UUID.randomUUID().toString() : id);
        event.put("type", type);
        event.put("tags", tags);
        event.put("data", parse("the data", data, Json::parse));
        event.put("metadata", parse("--metadata", metadata, Json::parse));
        if (time != null) {
            event.put("time", time);
        }
        Object expectation = Character.isDigit(expected.charAt(0)) ? Long.valueOf(expected) : expected;
        Map<String, Object> append = Map.of("stream", stream, "expected", expectation, "events", List.of(event));
        Json answer = client.persist(
                ApiCall.post("events").withBody(Map.of("appends", List.of(append), "conditions", unless.conditions())));
        show(JsonObject.elements(JsonObject.of(answer).get("results")).get(0), JsonNode.class, this::confirm);
    }

    private void confirm(JsonNode answer) {
        out.line((answer.get("appended").asLong() == 0 ? "Already in " : "Appended to ") + stream + " as version "
                + answer.get("version") + ", at position "
                + answer.get("position").asText() + ".");
    }
}
