package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The indexes of one site of one deployment. Each is named {@code <name>.<site>.<view>.<generation>}; no part holds a
 * dot, so the prefix is no other site's.
 */
final class ElasticsearchStore implements SearchStore {
    private static final int DEFAULT_COPIES = 2;
    /**
     * OpenSearch, balanced over zones, takes only a multiple of their number as that of an index's copies. Its refusal
     * gives that number to users who may not read the cluster's settings.
     */
    private static final Pattern ZONES = Pattern.compile("multiple of total awareness attributes \\[(\\d{1,3})]");

    private final SearchServer server;
    private final Deployment deployment;
    private final String prefix;
    private final BulkWriter bulks;

    /** Of each index at the last listing, by its name on the server. */
    private volatile Map<String, Topology> topologies = Map.of();

    ElasticsearchStore(SearchServer server, Deployment deployment) {
        this.server = server;
        this.deployment = deployment;
        this.prefix = deployment.name() + "." + deployment.site() + ".";
        // Wrong credentials, a wrong address and a newer format all show here, at the start.
        identities();
        this.bulks = new BulkWriter(deployment.meters());
    }

    @Override
    public String create(String name, IndexDefinition definition) {
        IndexClient target = target(name);
        var blueprint = new IndexSettings(definition);
        ServerReply reply = server.call("PUT", "/" + target.index(), blueprint.request(target, DEFAULT_COPIES));
        Matcher zones = ZONES.matcher(reply.describe());
        if (reply.status() == 400 && zones.find()) {
            reply = server.call(
                    "PUT", "/" + target.index(), blueprint.request(target, Integer.parseInt(zones.group(1))));
        }
        server.expectSuccessOr(400, reply);
        // A 400 is also the answer when another process was first, whose shards may not have started yet.
        String identity = identities().get(name);
        if (identity == null && reply.isSuccess()) {
            throw target.missing();
        }
        if (identity == null) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the search server would not create the index " + target.index() + " (" + reply.describe()
                            + "); fix the view's search settings and mappings, or what the server names");
        }
        return identity;
    }

    @Override
    public Map<String, String> identities() {
        var identities = new TreeMap<String, String>();
        for (Map.Entry<String, JsonNode> index : list().properties()) {
            JsonNode facts = index.getValue();
            int format = facts.at("/mappings/_meta/millrace/format").asInt();
            Limits.checkFormat("the search index " + index.getKey(), format, IndexSettings.FORMAT);
            // Without its alias it cannot be reached, or was made by a plain client's write after ours had gone.
            if (index.getKey().startsWith(prefix) && facts.path("aliases").has(IndexClient.aliasOf(index.getKey()))) {
                identities.put(index.getKey().substring(prefix.length()), identity(facts.at("/settings/index")));
            }
        }
        return identities;
    }

    @Override
    public SearchIndex index(String name, IndexDefinition definition) {
        var blueprint = new IndexSettings(definition);
        ServerFields fields = blueprint.fields();
        var source = new SourceFormat(
                blueprint.layout(),
                MappedProperty.root(definition),
                fields.derived().keySet());
        return new ElasticsearchIndex(
                target(name), bulks, source, new ServerLookup(target(name), new QueryDsl(fields)));
    }

    @Override
    public void drop(String name) {
        ServerReply reply = server.call("DELETE", "/" + target(name).index() + "?ignore_unavailable=true", null);
        // Of two deletes at once, one is told that the index is missing, whatever it has asked for.
        if (!reply.saysIndexIsMissing()) {
            server.expect(reply);
        }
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

    private IndexClient target(String name) {
        return new IndexClient(server, prefix + name, this::topology);
    }

    /** Another member may have created the index since the last listing. */
    private Optional<Topology> topology(String index) {
        return Optional.ofNullable(topologies.get(index))
                .or(() -> Optional.ofNullable(topologiesIn(list()).get(index)));
    }

    /** Returns the settings, mappings and aliases of this site's indexes. */
    private JsonNode list() {
        JsonNode indexes = server.expect(server.call("GET", "/" + prefix + "*?expand_wildcards=all", null));
        topologies = topologiesIn(indexes);
        return indexes;
    }

    private static Map<String, Topology> topologiesIn(JsonNode indexes) {
        return indexes.properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, index -> Topology.of(index.getValue().at("/settings/index"))));
    }

    @Override
    public void close() {
        server.close();
        bulks.close();
    }

    @Override
    public String place() {
        return server.place();
    }
}
