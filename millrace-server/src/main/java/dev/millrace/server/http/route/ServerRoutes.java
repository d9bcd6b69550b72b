package dev.millrace.server.http.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.Health;
import dev.millrace.Millrace;
import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Member;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.MemberJson;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpRefusal.HttpCode;
import dev.millrace.server.http.message.Route;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The routes about the server itself: members, probes, metrics and the API's description. */
record ServerRoutes(Millrace millrace, PrometheusMeterRegistry meters) {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private record OwnerJson(int partition, String address, boolean mine) {}

    List<Route> routes() {
        return List.of(
                Route.get(
                        "/access",
                        AccessRole.READ,
                        call -> BufferedReply.json(Map.of("role", call.caller().toString()))),
                Route.get("/cluster", AccessRole.READ, call -> members()),
                Route.get("/cluster/owner/{id}", AccessRole.READ, this::owner),
                Route.get("/health/live", AccessRole.ANYONE, call -> live()),
                Route.get("/health/ready", AccessRole.ANYONE, call -> ready()),
                Route.get(
                        "/metrics",
                        AccessRole.READ,
                        call -> BufferedReply.of(
                                PROMETHEUS_TEXT, meters.scrape().getBytes(UTF_8))),
                Route.get("/openapi.json", AccessRole.READ, call -> description()));
    }

    private BufferedReply members() {
        Assignment table = millrace.cluster().assignment();
        return BufferedReply.json(Map.of(
                "members",
                millrace.cluster().members().stream()
                        .map(member -> new MemberJson(
                                member.address(),
                                table.owners()
                                        .getOrDefault(member, PartitionSet.NONE)
                                        .size(),
                                member.equals(table.self())))
                        .toList()));
    }

    private BufferedReply owner(ApiRequest call) {
        String id = Names.checkId("id", call.path("id"));
        Assignment table = millrace.cluster().assignment();
        Member owner = table.ownerOf(id)
                .orElseThrow(
                        () -> Code.UNAVAILABLE.failure("the id's partition has no owner just now; try again shortly"));
        return BufferedReply.json(new OwnerJson(Partitions.of(id), owner.address(), owner.equals(table.self())));
    }

    private BufferedReply live() {
        Health health = millrace.health();
        if (!health.live()) {
            throw Code.UNAVAILABLE.failure(String.join("; ", health.reasons()));
        }
        return BufferedReply.json(Map.of("live", true));
    }

    private BufferedReply ready() {
        Health health = millrace.health();
        if (health.ready()) {
            return BufferedReply.json(Map.of("ready", true));
        }
        return HttpErrors.of(
                HttpCode.NOT_READY, String.join("; ", health.reasons()), Map.of("reasons", health.reasons()));
    }

    private static BufferedReply description() {
        try (InputStream yaml =
                requireNonNull(ServerRoutes.class.getResourceAsStream("/dev/millrace/server/http/openapi.yaml"))) {
            return BufferedReply.json(new Load(LoadSettings.builder().build()).loadFromInputStream(yaml));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
