package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import java.util.ArrayList;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The alias by which other programs search a view. Its parts are joined by hyphens, which they may hold too, so two
 * deployments can arrive at the same one. The first keeps it.
 *
 * @param prefix of the names of this site's indexes
 */
record OutsideAlias(SearchServer server, String name, String prefix) {
    private static final Pattern MILLRACE_INDEX = Pattern.compile("([^.]+\\.){3}\\d+");
    private static final int ATTEMPTS = 3;

    /** A change can half succeed and still be acknowledged, so only reading it back counts. */
    void pointAt(IndexClient target) {
        for (int attempt = 0; ; attempt++) {
            JsonNode holders = holders();
            if (holders.size() == 1
                    && holders.path(target.index()).path("aliases").path(name).has("filter")) {
                return;
            }
            if (attempt == ATTEMPTS) {
                throw server.unavailable(
                        "did not move the alias " + name + "; see whether another program moves it too");
            }
            move(target, holders);
        }
    }

    /** Takes it off this site's indexes. */
    void remove() {
        server.expectSuccessOr(404, server.call("DELETE", "/" + prefix + "*/_alias/" + name, null));
    }

    private void move(IndexClient target, JsonNode holders) {
        var actions = new ArrayList<Object>();
        actions.add(Map.of("add", Map.of("index", target.index(), "alias", name, "filter", QueryDsl.NO_TOMBSTONES)));
        holders.fieldNames().forEachRemaining(holder -> {
            if (!holder.startsWith(prefix) && MILLRACE_INDEX.matcher(holder).matches()) {
                throw taken("it belongs to the index " + holder + " of another deployment or site");
            }
            if (!holder.equals(target.index())) {
                actions.add(Map.of("remove", Map.of("index", holder, "alias", name)));
            }
        });
        // This fails if the index itself is missing.
        target.call("GET", "/_alias", null);
        ServerReply reply = server.call("POST", "/_aliases", Map.of("actions", actions));
        if (reply.status() == 400) {
            throw taken(reply.describe());
        }
        // With 404, another member has just moved the alias or dropped an index, as the next look will show.
        server.expectSuccessOr(404, reply);
    }

    private JsonNode holders() {
        ServerReply reply = server.call("GET", "/_alias/" + name, null);
        return reply.status() == 404 ? JsonCodec.object() : server.expect(reply);
    }

    private MillraceException taken(String cause) {
        return Code.INVALID_CONFIGURATION.failure(
                "the search alias " + name + " cannot be set (" + cause + "); free it, or choose another name or site");
    }
}
