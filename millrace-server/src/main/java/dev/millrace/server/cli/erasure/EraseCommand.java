package dev.millrace.server.cli.erasure;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.client.JsonObject;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.TerminalText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Erase the events of a stream or with a tag, and all that was folded from them. It cannot be undone.")
public final class EraseCommand extends ClientCommand {
    private static final Backoff POLL = Backoff.ofMillis(50, 1_000);
    private static final int STREAMS_A_REQUEST = 1_000;
    private static final int EXPIRED_A_REQUEST = 256;
    private static final int VERSIONS_A_REQUEST = 100_000;

    @Option(names = "--stream", paramLabel = "ID", description = "Erase this one stream.")
    private @Nullable String stream;

    @Option(names = "--tag", paramLabel = "TAG", description = "Erase the events that have this tag.")
    private @Nullable String tag;

    @Option(
            names = "--again",
            paramLabel = "FILE",
            description = "Erase, in a restored backup, what `erasures --json` listed.")
    private @Nullable Path again;

    @Option(names = "--wait", description = "Purge now, and return when no copy is left.")
    private boolean wait;

    @Override
    protected void run(ApiClient client) throws IOException {
        require(
                Stream.of(stream, tag, again).filter(Objects::nonNull).count() == 1,
                "give exactly one of --stream, --tag and --again");
        List<Json> receipts = new ArrayList<>();
        if (again == null) {
            receipts.add(send(client, stream != null ? Map.of("stream", stream) : Map.of("tag", requireNonNull(tag))));
        } else {
            eraseAgain(client, ReceiptFile.read(resolve(again)), receipts);
        }
        long events = receipts.stream()
                .mapToLong(receipt -> receipt.as(JsonNode.class).path("events").asLong())
                .sum();
        if (events == 0
                && again == null
                && receipts.get(0).as(JsonNode.class).path("alsoExpired").isEmpty()) {
            out.note("No event " + (stream != null ? "of that stream" : "with that tag")
                    + " was left to erase. Names count exactly, with their letter case.");
        }
        if (wait && !receipts.isEmpty()) {
            client.persist(ApiCall.post("erasures", "purge"));
            receipts.replaceAll(receipt -> awaitDone(client, receipt));
        }
        show(
                again == null ? receipts.get(0) : Json.of(Map.of("erasures", receipts)),
                Json.class,
                any -> out.line(summary(receipts, events)));
    }

    private String summary(List<Json> receipts, long events) {
        String erased = "Erased " + TerminalText.count(events, "event")
                + (again == null
                        ? ", as erasure " + JsonObject.of(receipts.get(0)).text("id")
                        : "") + ". ";
        return erased
                + (wait || receipts.isEmpty()
                        ? "No copy is left."
                        : "They are hidden now, and the next purge clears every copy; `millrace erasures` shows when.");
    }

    private void eraseAgain(ApiClient client, List<ReceiptFile.Listed> listed, List<Json> receipts) {
        long left = 0;
        for (ReceiptFile.Listed receipt : listed) {
            for (Map<String, List<Long>> streams : receipt.inPortions(STREAMS_A_REQUEST, VERSIONS_A_REQUEST)) {
                Map<String, Object> request = new HashMap<>(Map.of("streams", streams));
                Optional.ofNullable(receipt.recordedUpTo()).ifPresent(time -> request.put("recordedUpTo", time));
                receipts.add(send(client, request));
                left += streams.values().stream().mapToLong(List::size).sum()
                        - receipts.get(receipts.size() - 1)
                                .as(JsonNode.class)
                                .path("events")
                                .asLong();
            }
        }
        List<JsonNode> expired = listed.stream()
                .flatMap(receipt -> receipt.alsoExpired().stream())
                .toList();
        for (int done = 0; done < expired.size(); done += EXPIRED_A_REQUEST) {
            receipts.add(send(
                    client,
                    Map.of(
                            "streams",
                            Map.of(),
                            "alsoExpired",
                            expired.subList(done, Math.min(done + EXPIRED_A_REQUEST, expired.size())))));
        }
        if (left > 0) {
            out.note(
                    TerminalText.count(left, "listed event")
                            + " had been erased already, or this log lacks them, or recorded others under their versions later."
                            + " If it was filled by import rather than restore, set each recordedUpTo in the file to the present time, and run this again.");
        }
    }

    private static Json send(ApiClient client, Map<String, ?> request) {
        return client.persist(ApiCall.post("erasures").withBody(request).withoutTimeout());
    }

    private Json awaitDone(ApiClient client, Json receipt) {
        ApiCall status = ApiCall.get("erasures", JsonObject.of(receipt).text("id"));
        Set<String> said = new HashSet<>();
        var quiet = new Wait(Duration.ofSeconds(10), POLL);
        for (var waiting = new Wait(Duration.ofDays(365), POLL); ; waiting.pause()) {
            Json now = client.persist(status);
            if (JsonObject.of(now).text("state").equals("done")) {
                return now;
            }
            for (JsonNode reason : now.as(JsonNode.class).path("waitingFor")) {
                if (quiet.isOver() && said.add(reason.asText())) {
                    out.note("Waiting for " + reason.asText());
                }
            }
        }
    }
}
