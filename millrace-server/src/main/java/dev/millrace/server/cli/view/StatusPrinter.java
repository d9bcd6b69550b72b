package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Prints views' statuses, and waits for builds. */
final class StatusPrinter {
    private static final long POLL_MILLIS = 100;

    private StatusPrinter() {}

    static void print(Iterable<JsonNode> statuses, Output out) {
        var table =
                new Table("view", "version", "generation", "documents", "problems", "grid lag", "search lag", "state");
        for (JsonNode status : statuses) {
            table.add(List.of(
                    status.get("name"),
                    status.get("version"),
                    status.get("generation"),
                    TerminalText.number(status.get("documents").asLong()),
                    TerminalText.number(status.get("problems").asLong()),
                    lag(status, "grid"),
                    status.get("searchable").asBoolean() ? lag(status, "search") : "",
                    state(status)));
        }
        table.print(out);
        for (JsonNode status : statuses) {
            if (!status.get("building").isNull()) {
                out.line(status.get("name").asText() + ": " + build(status.get("building")));
            }
            printError(status, out);
        }
    }

    /** Prints the error of a view or a collection, if it has one. */
    static void printError(JsonNode status, Output out) {
        if (status.hasNonNull("error")) {
            out.line(status.get("name").asText() + ": " + status.get("error").asText());
        }
    }

    /** Returns the status once the build in it has gone live, is held, or has been cancelled. */
    static Json awaitBuild(ApiClient client, Json started, Output out, Runnable ifNotLive) throws InterruptedException {
        Json answer = started;
        JsonNode status = answer.as(JsonNode.class);
        JsonNode awaited = status.path("building").path("generation");
        while (!status.get("building").isNull() && !isHeld(status.get("building"))) {
            JsonNode building = status.get("building");
            out.progress(() -> build(building));
            Thread.sleep(POLL_MILLIS);
            answer = client.persist(ApiCall.get("views", status.get("name").asText()));
            status = answer.as(JsonNode.class);
        }
        long live = status.get("generation").asLong();
        if (awaited.asLong(live) != live) {
            ifNotLive.run();
        }
        return answer;
    }

    private static boolean isHeld(JsonNode building) {
        return building.get("ready").asBoolean() && !building.get("held").isNull();
    }

    private static String lag(JsonNode status, String copy) {
        JsonNode events = status.get("lag").get(copy);
        return events.isNull() ? "unknown" : TerminalText.number(events.asLong());
    }

    private static String state(JsonNode status) {
        List<String> words = new ArrayList<>();
        words.add(
                status.get("stalled").asBoolean()
                        ? "stalled"
                        : status.get("loaded").asBoolean() ? "live" : "loading");
        if (status.get("loaded").asBoolean() && !status.get("cached").asBoolean()) {
            words.add("not cached");
        }
        status.get("paused").forEachEntry((part, paused) -> {
            if (paused.asBoolean()) {
                words.add(part + " paused");
            }
        });
        status.get("throttles").forEachEntry((part, rate) -> {
            if (!rate.isNull()) {
                words.add(part + " at most "
                        + rate.decimalValue().stripTrailingZeros().toPlainString() + "/s");
            }
        });
        status.get("pinned").forEach(each -> words.add("version " + each.get("version") + " pinned"));
        return String.join(", ", words);
    }

    private static String build(JsonNode building) {
        var text = new StringJoiner(", ");
        text.add(building.get("kind").asText() + " to version " + building.get("version") + " as generation "
                + building.get("generation"));
        text.add(
                building.get("ready").asBoolean()
                        ? "caught up"
                        : (int) (100 * building.get("progress").asDouble()) + "% done");
        if (building.get("paused").asBoolean()) {
            text.add("paused");
        } else if (!building.get("ready").asBoolean()
                && !building.get("secondsLeft").isNull()) {
            text.add(TerminalText.number(Math.round(building.get("rate").asDouble())) + " a second");
            text.add(TerminalText.count(Math.round(building.get("secondsLeft").asDouble()), "second") + " left");
        }
        if (building.get("problems").asLong() > 0) {
            text.add(TerminalText.count(building.get("problems").asLong(), "problem"));
        }
        if (!building.get("held").isNull()) {
            text.add("held: " + building.get("held").asText());
        }
        return text.toString();
    }
}
