package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.json.Json;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one batch of actions. Outcomes are judged by status alone, for the request and for each item. The retries
 * are few, since the follower above tries again without end, and reports meanwhile that search is down.
 */
final class BulkRequest {
    private static final int RETRIES = 6;
    private static final Backoff PAUSES = Backoff.ofMillis(25, 800);
    /** A proxy may hang up on a body that it finds too large, before its 413 can be read. */
    private static final int SURELY_SMALL_BYTES = 256 << 10;

    private static final String OPTIONS =
            "/_bulk?require_alias=true&filter_path=errors,error,items.*.status,items.*.error";
    private static final String TAG_OPTIONS = ",items.*._seq_no,items.*._primary_term";

    private final IndexClient target;
    private final Counter retries;
    private final String path;
    private boolean conflicted;
    private @Nullable JsonNode historyItem;

    /**
     * What came of a batch.
     *
     * @param isAllWritten whether no action was outdated
     * @param historyItem the server's answer to a write of the history record; null unless it took one
     */
    record BulkOutcome(boolean isAllWritten, @Nullable JsonNode historyItem) {}

    private BulkRequest(IndexClient target, Counter retries, String options) {
        this.path = "/" + target.alias() + OPTIONS + options;
        this.target = target;
        this.retries = retries;
    }

    /**
     * Returns once each action, or its stand-in, is durable or outdated.
     *
     * @param actions of which only the last may write the history record
     * @param refresh whether the server is to refresh each shard that it writes to
     */
    static BulkOutcome deliver(IndexClient target, Counter retries, List<BulkAction> actions, boolean refresh) {
        String tags = actions.get(actions.size() - 1) instanceof HistoryWrite ? TAG_OPTIONS : "";
        var bulk = new BulkRequest(target, retries, tags + (refresh ? "&refresh=true" : ""));
        bulk.send(actions, 0);
        return new BulkOutcome(!bulk.conflicted, bulk.historyItem);
    }

    /** @param failures how often these actions have been sent with none getting through */
    private void send(List<BulkAction> actions, int failures) {
        byte[] body = body(actions);
        ServerReply reply;
        try {
            reply = target.server().send("POST", path, "application/x-ndjson", body);
        } catch (IOException e) {
            pause(
                    SearchServer.isTransient(e) ? failures : RETRIES,
                    () -> target.server().unreachable(e));
            sendInParts(actions, body.length > SURELY_SMALL_BYTES, failures + 1);
            return;
        }
        if (reply.isSuccess()) {
            settle(actions, reply, failures);
        } else if (reply.status() == 413 && actions.size() > 1) {
            retries.increment();
            sendInParts(actions, true, failures);
        } else if (reply.status() == 413 && failures == RETRIES) {
            send(
                    List.of(standIn(
                            actions.get(0), "it is too large for the server or a proxy before it (status 413)")),
                    0);
        } else {
            pause(
                    isTransient(reply.status()) || reply.status() == 413 ? failures : RETRIES,
                    () -> target.refusal(reply));
            // A 429 may mean that the server never has room for this many bytes.
            sendInParts(actions, reply.status() == 429 && body.length > SURELY_SMALL_BYTES, failures + 1);
        }
    }

    private void sendInParts(List<BulkAction> actions, boolean halve, int failures) {
        int half = halve ? actions.size() / 2 : 0;
        if (half > 0) {
            send(actions.subList(0, half), failures);
        }
        send(actions.subList(half, actions.size()), failures);
    }

    private void settle(List<BulkAction> actions, ServerReply reply, int failures) {

        JsonNode items = reply.json().path("items");
        if (items.size() != actions.size()) {
            throw target.server().refusal(reply);
        }
        var again = new ArrayList<BulkAction>();
        var standIns = new ArrayList<BulkAction>();
        JsonNode setback = items;
        for (int i = 0; i < actions.size(); i++) {
            JsonNode item = items.path(i).path(items.path(i).has("create") ? "create" : "index");
            int status = item.path("status").asInt();
            if (status == 409) {
                conflicted = true;
            } else if (status == 400 || status == 413) {
                standIns.add(standIn(actions.get(i), ServerReply.reason(item.path("error"))));
            } else if (isTransient(status)) {
                again.add(actions.get(i));
                setback = item;
            } else if (status / 100 != 2) {
                throw status == 404 ? target.missing() : refusal(item);
            } else if (actions.get(i) instanceof HistoryWrite) {
                historyItem = item;
            }
        }
        if (!standIns.isEmpty()) {
            send(standIns, 0);
        }
        if (!again.isEmpty()) {
            JsonNode last = setback;
            int fruitless = again.size() < actions.size() ? 0 : failures;
            pause(fruitless, () -> refusal(last));
            send(again, fruitless + 1);
        }
    }

    /** If even a tombstone is refused, the fault is the index's, such as being closed, and not the document's. */
    private BulkAction standIn(BulkAction action, String reason) {
        return action.standIn(reason)
                .orElseThrow(() -> target.server()
                        .unavailable("takes no writes to " + target.index() + " (" + reason + "); fix the index"));
    }

    private MillraceException refusal(JsonNode item) {
        return target.server()
                .refusal(new ServerReply(
                        item.path("status").asInt(), Json.of(item).bytes()));
    }

    private void pause(int failures, Supplier<MillraceException> failure) {
        if (failures >= RETRIES) {
            throw failure.get();
        }
        retries.increment();
        long millis = PAUSES.after(failures).toMillis();
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
        } catch (InterruptedException e) {
            throw target.server().interrupted();
        }
    }

    private static boolean isTransient(int status) {
        return status == 408 || status == 429 || status >= 500;
    }

    private static byte[] body(List<BulkAction> actions) {
        ByteBuffer body =
                ByteBuffer.allocate(actions.stream().mapToInt(BulkAction::size).sum());
        actions.forEach(action -> body.put(action.lines().array()));
        return body.array();
    }
}
