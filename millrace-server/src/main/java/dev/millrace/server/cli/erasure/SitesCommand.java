package dev.millrace.server.cli.erasure;

import dev.millrace.erasure.SiteStatus;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.Table;
import java.util.List;
import java.util.Map;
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
    protected void run(RemoteMillrace client) {
        if (forget != null) {
            client.erasures().forgetSite(forget);
        }
        List<SiteStatus> sites = client.erasures().sites();
        show(Map.of("sites", sites), () -> print(sites));
    }

    private void print(List<SiteStatus> sites) {
        if (sites.isEmpty()) {
            out.line("No site has views or consumers on this log.");
        }
        var table = new Table("name", "store", "reportedAt");
        sites.forEach(site -> table.row(site.name(), site.store(), site.reportedAt()));
        table.print(out);
        for (SiteStatus site : sites) {
            site.waitingFor().forEach(reason -> out.line("The purge waits for " + reason));
            for (SiteStatus.Need need : site.holdsBack()) {
                out.line("Site " + site.name() + " needs the streams \"" + need.streams() + "\" after position "
                        + need.after() + (need.by() == null ? "" : ", for " + need.by()));
            }
        }
    }
}
