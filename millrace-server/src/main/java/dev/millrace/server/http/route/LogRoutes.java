package dev.millrace.server.http.route;

import dev.millrace.ClientSupport;
import dev.millrace.json.Json;
import dev.millrace.log.Criteria;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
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
import java.util.Optional;

/** Reading the log, page by page, and its head. */
record LogRoutes(Log log, ClientSupport clients, ReadPermits pages, ReadPermits items) {
    private static final Allowed QUERY = Allowed.of("after", "limit").withList("query", ConditionReader.ITEM);

    List<Route> routes() {
        return List.of(
                Route.get("/streams", AccessRole.READ, this::streams).taking("prefix", "containing", "limit", "cursor"),
                Route.get("/streams/{stream}", AccessRole.READ, this::stream).taking("from", "direction", "limit"),
                Route.get("/streams/{stream}/{version}", AccessRole.READ, this::event),
                Route.get("/events", AccessRole.READ, this::all)
                        .taking("from", "direction", "limit", "stream", "streams", "types", "type", "tag"),
                Route.post("/events/query", AccessRole.READ, this::query).withBody(),
                Route.get("/head", AccessRole.READ, call -> call.flag("erasures") ? headAndErasures() : head())
                        .taking("erasures"),
                Route.post("/head/skip", AccessRole.ADMIN, call -> {
                    log.skipPositions();
                    return head();
                }));
    }

    private BufferedReply headAndErasures() {
        // In this order, since reading the head is what learns of new requests.
        Position head = log.head();
        return BufferedReply.json(
                Map.of("position", head, "erasures", clients.erasureRequests(), "log", clients.logId()));
    }

    private BufferedReply head() {
        return BufferedReply.json(Map.of("position", log.head()));
    }

    private BufferedReply streams(ApiRequest call) {
        int limit = call.limit();
        return pages.take(() -> BufferedReply.json(log.streams(
                call.text("prefix").orElse(""),
                call.text("containing").orElse(""),
                call.text("cursor").orElse(null),
                limit)));
    }

    private BufferedReply stream(ApiRequest call) {
        String stream = call.path("stream");
        Range<Version> range = range(call, call.number("from").map(Version::new));
        return pages.take(() -> {
            Page<Version> page = log.read(stream, range);
            if (!page.events().isEmpty()) {
                return BufferedReply.json(page);
            }
            if (log.last(stream).isEmpty()) {
                throw AbsentException.stream(stream);
            }
            // The stream may have begun since the first read, and a stream that exists is never shown as empty.
            return BufferedReply.json(log.read(stream, range));
        });
    }

    private BufferedReply event(ApiRequest call) {
        String stream = call.path("stream");
        String version = call.path("version");
        return items.take(() -> BufferedReply.json(find(stream, version)
                .orElseThrow(() -> new AbsentException(
                        "stream " + stream + " has no event " + version + "; read the stream to see what it has"))));
    }

    private Optional<Event> find(String stream, String version) {
        if (version.equals("last")) {
            return log.last(stream);
        }
        long number = ApiRequest.wholeNumber(version)
                .orElseThrow(() -> HttpErrors.invalid("version must be a whole number or last"));
        return log.event(stream, new Version(number));
    }

    private BufferedReply all(ApiRequest call) {
        Filter filter = call.filter();
        Range<Position> range = range(call, call.text("from").map(from -> ApiRequest.position("from", from)));
        return pages.take(() -> BufferedReply.json(log.readAll(filter, range)));
    }

    private BufferedReply query(ApiRequest call) {
        BodyObject body = call.body().object(QUERY);
        Criteria query = new ConditionReader().query(body);
        Position after = ConditionReader.after(body);
        int limit = ApiRequest.limit(body.json("limit").map(Json::toString));
        return pages.take(() -> BufferedReply.json(log.query(query, after, limit)));
    }

    private static <P> Range<P> range(ApiRequest call, Optional<P> from) {
        return new Range<>(call.choice("direction", Direction.FORWARD), from.orElse(null), call.limit());
    }
}
