package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.IndexDefinition;
import dev.millrace.index.SearchIndex;
import dev.millrace.index.SearchStore;
import dev.millrace.limit.Limits;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The indexes of one site of one deployment. Each is named {@code <name>.<site>.<view>.<generation>}; no part holds a
 * dot, so the prefix is no other site's.
 */
final class ElasticsearchStore implements SearchStore {
    private final Server server;
    private final Deployment deployment;
    private final String prefix;
    private final Bulks bulks;

    /** The indexes that had one shard at the last listing. A template on the server may have given them more. */
    private volatile Set<String> unsharded = Set.of();

    ElasticsearchStore(Server server, Deployment deployment) {
        this.server = server;
        this.deployment = deployment;
        this.prefix = deployment.name() + "." + deployment.site() + ".";
        // Wrong credentials, a wrong address and a newer format all show here, at the start.
        identities();
        this.bulks = new Bulks(deployment.meters());
    }

    @Override
    public String create(String name, IndexDefinition definition) {
        Target target = target(name);
        Reply reply = server.call("PUT", "/" + target.index(), new Blueprint(definition).request(target));
        if (!reply.isSuccess() && reply.status() != 400) {
            throw server.refusal(reply);
        }
        // A 400 is also the answer when another process was first, whose shards may not have started yet.
        String identity = identities().get(name);
        if (identity == null && reply.isSuccess()) {
            throw target.missing();
        }
        if (identity == null) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION,
                    "the search server would not create the index " + target.index() + " (" + reply.describe()
                            + "); mend the view's search settings and mappings, or what the server names");
        }
        return identity;
    }

    @Override
    public Map<String, String> identities() {
        var identities = new TreeMap<String, String>();
        JsonNode indexes = server.expect(server.call("GET", "/" + prefix + "*?expand_wildcards=all", null));
        for (Map.Entry<String, JsonNode> index : indexes.properties()) {
            JsonNode facts = index.getValue();
            int format = facts.at("/mappings/_meta/millrace/format").asInt();
            Limits.checkFormat("the search index " + index.getKey(), format, Blueprint.FORMAT);
            // Without its alias it cannot be reached, or was made by a plain client's write after ours had gone.
            if (index.getKey().startsWith(prefix)
                    && facts.path("aliases").has(new Target(server, index.getKey()).alias())) {
                identities.put(index.getKey().substring(prefix.length()), identity(facts.at("/settings/index")));
            }
        }
        unsharded = indexes.properties().stream()
                .filter(index ->
                        index.getValue().at("/settings/index/number_of_shards").asInt() == 1)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return identities;
    }

    @Override
    public SearchIndex index(String name, IndexDefinition definition) {
        Target target = target(name);
        return new ElasticsearchIndex(target, bulks, definition, () -> unsharded.contains(target.index()));
    }

    @Override
    public void drop(String name) {
        server.expect(server.call("DELETE", "/" + target(name).index() + "?ignore_unavailable=true", null));
    }

    @Override
    public void alias(String view, String name) {
        aliasOf(view).pointAt(target(name));
    }

    @Override
    public void removeAlias(String view) {
        aliasOf(view).remove();
    }

    /** A snapshot that is restored over an index leaves its uuid, and gives it a new history. */
    private static String identity(JsonNode settings) {
        return settings.path("uuid").asText() + settings.at("/history/uuid").asText();
    }

    private OutsideAlias aliasOf(String view) {
        String alias = String.join("-", deployment.name(), deployment.site(), view.toLowerCase(Locale.ROOT));
        return new OutsideAlias(server, alias, prefix);
    }

    private Target target(String name) {
        return new Target(server, prefix + name);
    }

    @Override
    public void close() {
        server.close();
        bulks.close();
    }
}
