package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.erasure.SiteStatus;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.server.http.message.AbsentException;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erasing, the receipts, and the sites that purges wait for. */
record ErasureRoutes(Millrace millrace, ReadPermits pages) {

    private static final Allowed REQUEST = Allowed.of("stream", "tag", "streams", "recordedUpTo", "alsoExpired", "now");

    private record ErasurePage(
            List<Erasure> erasures, @Nullable String cursor) {}

    private record SiteList(
            List<SiteStatus> sites, @Nullable String own) {}

    private record Versions(Map<String, List<Long>> streams) {}

    List<Route> routes() {
        return List.of(
                Route.post("/erasures", AccessRole.ADMIN, this::erase).withBody(),
                Route.post("/erasures/purge", AccessRole.ADMIN, call -> {
                    millrace.erasures().purge();
                    return BufferedReply.noContent();
                }),
                Route.get("/erasures", AccessRole.READ, call -> pages.take(() -> list(call)))
                        .taking("limit", "cursor"),
                Route.get(
                        "/erasures/{id}",
                        AccessRole.READ,
                        call -> pages.take(() -> BufferedReply.json(receipt(call.path("id"))))),
                Route.get(
                        "/sites",
                        AccessRole.READ,
                        call -> BufferedReply.json(new SiteList(
                                millrace.erasures().sites(),
                                millrace.forClients().ownSite().orElse(null)))),
                Route.delete("/sites/{name}", AccessRole.ADMIN, call -> {
                    millrace.erasures().forgetSite(call.path("name"));
                    return BufferedReply.noContent();
                }));
    }

    private BufferedReply erase(ApiRequest call) {
        BodyObject body = call.body().object(REQUEST);
        if (Stream.of("stream", "tag", "streams").filter(body::has).count() != 1) {
            throw HttpErrors.invalid(
                    "the body must have exactly one of stream, tag and a receipt's streams; send a request for each");
        }
        for (String property : List.of("recordedUpTo", "alsoExpired")) {
            if (body.has(property) && !body.has("streams")) {
                throw body.wrong(property, "left out; it belongs to a receipt's streams");
            }
        }
        boolean now = body.flag("now");
        Erasures erasures = millrace.erasures();
        Erasure receipt = body.has("stream")
                ? erasures.eraseStream(body.requiredText("stream"))
                : body.has("tag")
                        ? erasures.eraseTag(body.requiredText("tag"))
                        : erasures.eraseAgain(
                                versions(body),
                                body.time("recordedUpTo").orElse(null),
                                body.value("alsoExpired", Erasure.Expired[].class, "as a receipt has it")
                                        .map(List::of)
                                        .orElse(List.of()));
        if (now) {
            erasures.purge();
        }
        BufferedReply reply = BufferedReply.json(now ? receipt(receipt.id()) : receipt);
        return new BufferedReply(202, reply.headers(), reply.body())
                .withHeader("Location", "/erasures/" + receipt.id());
    }

    private static Map<String, List<Long>> versions(BodyObject body) {
        Json streams = body.json("streams").orElseThrow(() -> body.missing("streams"));
        try {
            Map<String, List<Long>> versions =
                    Json.of(Map.of("streams", streams)).as(Versions.class).streams;
            if (versions.values().stream()
                    .allMatch(each -> each != null && each.stream().allMatch(Objects::nonNull))) {
                return versions;
            }
        } catch (MillraceException otherShape) {
            // It is refused below.
        }
        throw body.wrong("streams", "as a receipt has it: for each stream, an array of versions");
    }

    private BufferedReply list(ApiRequest call) {
        Erasures erasures = millrace.erasures();
        List<Erasure> page = erasures.list(call.text("cursor").orElse(null), call.limit());
        String last = page.isEmpty() ? null : page.get(page.size() - 1).id();
        return BufferedReply.json(
                new ErasurePage(page, last == null || erasures.list(last, 1).isEmpty() ? null : last));
    }

    private Erasure receipt(String id) {
        return millrace.erasures()
                .find(id)
                .orElseThrow(() -> new AbsentException("there is no erasure with that id; GET /erasures lists them"));
    }
}
