package dev.millrace.server.backup;

import dev.millrace.internal.consumer.SavedConsumer;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.removal.RequestCopies.RequestCopy;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The consumers of a server's site at one moment. */
record ConsumerSnapshot(String site, List<SavedConsumer> consumers) {

    /** A server of release 0.1.0 tells of none. */
    static ConsumerSnapshot of(ApiClient client) {
        return client.find(ApiCall.get("checkpoints"))
                .map(answer -> answer.as(ConsumerSnapshot.class))
                .orElse(new ConsumerSnapshot("", List.of()));
    }

    /** Writes the erasures up to the backup's head that a consumer has not passed. It returns null if there is no consumer. */
    Manifest.@Nullable SiteConsumers save(ApiClient client, Position head, Path directory) throws IOException {
        return consumers.isEmpty()
                ? null
                : new Manifest.SiteConsumers(
                        site,
                        consumers,
                        BackupFiles.write(directory.resolve(Manifest.NOTICES), out -> copyNotices(client, head, out)));
    }

    /** Returns a remark for each other site of the log, since the user may have meant that one. */
    List<String> otherSites(ApiClient client) {
        return client.find(ApiCall.get("sites")).map(JsonObject::of).stream()
                .flatMap(answer -> JsonObject.elements(answer.get("sites")).stream()
                        .map(JsonObject::of)
                        .filter(each -> !each.text("store").equals(answer.text("own"))))
                .map(
                        other -> "Site " + other.text("name") + " follows this log too"
                                + (other.text("name").equals(site) ? ", with another document store" : "")
                                + ". Its consumers are not in this backup; for those, back up a server with its `site` and `documents`.")
                .distinct()
                .toList();
    }

    private void copyNotices(ApiClient client, Position head, Consumer<Json> out) {
        Position passed = consumers.stream().map(SavedConsumer::position).reduce(Position.END, Position::min);
        for (List<RequestCopy> page = requests(client, 0);
                !page.isEmpty();
                page = requests(client, page.get(page.size() - 1).number() + 1)) {
            page.stream()
                    .filter(each ->
                            each.position().isAfter(passed) && !each.position().isAfter(head))
                    .forEach(each -> out.accept(Json.of(each.request())));
        }
    }

    private static List<RequestCopy> requests(ApiClient client, long from) {
        Json answer = client.persist(ApiCall.get("checkpoints", "erasures").with("from", from));
        return List.of(JsonObject.of(answer).get("requests").as(RequestCopy[].class));
    }
}
