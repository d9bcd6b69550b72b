package dev.millrace.server.cli.erasure;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.client.ApiCall;
import dev.millrace.client.ApiClient;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Show what each site holds back of purges and retention, or forget one that is gone.")
public final class SitesCommand extends ClientCommand {

    @Option(
            names = "--forget",
            paramLabel = "NAME",
            description = "Stop waiting for this site. What its stores hold is then yours to delete.")
    private @Nullable String forget;

    @Override
    protected void run(ApiClient client) {
        if (forget != null) {
            client.call(ApiCall.of("DELETE", "sites", forget));
        }
        show(client.persist(ApiCall.get("sites")), JsonNode.class, answer -> print(answer.path("sites")));
    }

    private void print(JsonNode sites) {
        if (sites.isEmpty()) {
            out.line("No site has views or consumers on this log.");
        }
        Table.of(sites, "name", "store", "reportedAt").print(out);
        for (JsonNode site : sites) {
            site.path("waitingFor").forEach(reason -> out.line("The purge waits for " + reason.asText()));
            for (JsonNode need : site.path("holdsBack")) {
                out.line("Site " + site.get("name").asText() + " needs the streams \""
                        + need.get("streams").asText() + "\" after position "
                        + need.get("after").asText()
                        + (need.get("by").isNull()
                                ? ""
                                : ", for " + need.get("by").asText()));
            }
        }
    }
}
