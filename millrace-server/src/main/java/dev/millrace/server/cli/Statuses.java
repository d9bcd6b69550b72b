package dev.millrace.server.cli;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Puts views' statuses into words, and watches builds. */
final class Statuses {
    private static final long POLL_MILLIS = 100;

    private Statuses() {}

    static void print(List<Value> statuses, Output out) {
        var table =
                new Table("view", "version", "generation", "documents", "problems", "grid lag", "search lag", "state");
        for (Value status : statuses) {
            table.add(List.of(
                    status.get("name"),
                    status.get("version"),
                    status.get("generation"),
                    Text.number(status.get("documents").asLong()),
                    Text.number(status.get("problems").asLong()),
                    lag(status, "grid"),
                    status.get("searchable").isTrue() ? lag(status, "search") : "",
                    state(status)));
        }
        table.print(out);
        for (Value status : statuses) {
            if (!status.get("building").isNull()) {
                out.line(status.get("name").text() + ": " + build(status.get("building")));
            }
            if (!status.get("error").isNull()) {
                out.line(status.get("name").text() + ": " + status.get("error").text());
            }
        }
    }

    /** Returns the status once the build in it has gone live, is held, or has been cancelled. */
    static Value awaitBuild(Client client, Value started, Output out, Runnable ifNotLive) throws InterruptedException {
        Value status = started;
        while (!status.get("building").isNull() && !isHeld(status.get("building"))) {
            Value building = status.get("building");
            out.progress(() -> build(building));
            Thread.sleep(POLL_MILLIS);
            status = client.persist(Request.get("views", status.get("name").text()));
        }
        long live = status.get("generation").asLong();
        if (started.get("building").get("generation").asLong(live) != live) {
            ifNotLive.run();
        }
        return status;
    }

    private static boolean isHeld(Value building) {
        return building.get("ready").isTrue() && !building.get("held").isNull();
    }

    private static String lag(Value status, String copy) {
        Value events = status.get("lag").get(copy);
        return events.isNull() ? "unknown" : Text.number(events.asLong());
    }

    private static String state(Value status) {
        List<String> words = new ArrayList<>();
        words.add(
                status.get("stalled").isTrue()
                        ? "stalled"
                        : status.get("loaded").isTrue() ? "live" : "loading");
        status.get("paused").members().forEach((part, paused) -> {
            if (paused.isTrue()) {
                words.add(part + " paused");
            }
        });
        status.get("throttles").members().forEach((part, rate) -> {
            if (!rate.isNull()) {
                words.add(part + " at most "
                        + new BigDecimal(rate.text()).stripTrailingZeros().toPlainString() + "/s");
            }
        });
        status.get("pinned").elements().forEach(each -> words.add("version " + each.get("version") + " pinned"));
        return String.join(", ", words);
    }

    private static String build(Value building) {
        var text = new StringJoiner(", ");
        text.add(building.get("kind").text() + " to version " + building.get("version") + " as generation "
                + building.get("generation"));
        text.add(
                building.get("ready").isTrue()
                        ? "caught up"
                        : (int) (100 * building.get("progress").asDouble()) + "% done");
        if (building.get("paused").isTrue()) {
            text.add("paused");
        } else if (!building.get("ready").isTrue()
                && !building.get("secondsLeft").isNull()) {
            text.add(Text.number(Math.round(building.get("rate").asDouble())) + " a second");
            text.add(Text.count(Math.round(building.get("secondsLeft").asDouble()), "second") + " left");
        }
        if (building.get("problems").asLong() > 0) {
            text.add(Text.count(building.get("problems").asLong(), "problem"));
        }
        if (!building.get("held").isNull()) {
            text.add("held: " + building.get("held").text());
        }
        return text.toString();
    }
}
