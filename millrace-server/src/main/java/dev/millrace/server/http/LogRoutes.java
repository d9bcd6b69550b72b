package dev.millrace.server.http;

import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Page;
import dev.millrace.log.Position;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reading the log, page by page, and its head. */
final class LogRoutes {
    private final Log log;
    private final Turns pages;
    private final Turns items;

    LogRoutes(Log log, Turns pages, Turns items) {
        this.log = log;
        this.pages = pages;
        this.items = items;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/streams/{stream}", Role.READ, this::stream).taking("from", "direction", "limit"),
                Route.get("/streams/{stream}/{version}", Role.READ, this::event),
                Route.get("/events", Role.READ, this::all)
                        .taking("from", "direction", "limit", "stream", "streams", "types"),
                Route.get("/head", Role.READ, call -> head()),
                Route.post("/head/skip", Role.ADMIN, call -> {
                    log.skipPositions();
                    return head();
                }));
    }

    private Reply head() {
        return Reply.json(Map.of("position", log.head()));
    }

    private Reply stream(Call call) {
        String stream = call.path("stream");
        Range<Version> range = range(call, call.number("from").map(Version::new));
        return pages.take(() -> {
            Page<Version> page = log.read(stream, range);
            if (!page.events().isEmpty()) {
                return Reply.json(page);
            }
            if (log.last(stream).isEmpty()) {
                throw Problems.notFound("there is no stream " + stream + "; an append creates it");
            }
            // The stream may have begun since the first read, and a stream that exists is never shown as empty.
            return Reply.json(log.read(stream, range));
        });
    }

    private Reply event(Call call) {
        String stream = call.path("stream");
        String version = call.path("version");
        return items.take(() -> Reply.json(find(stream, version)
                .orElseThrow(() -> Problems.notFound(
                        "stream " + stream + " has no event " + version + "; read the stream to see what it has"))));
    }

    private Optional<Event> find(String stream, String version) {
        if (version.equals("last")) {
            return log.last(stream);
        }
        long number =
                Call.wholeNumber(version).orElseThrow(() -> Problems.invalid("version must be a whole number or last"));
        return log.event(stream, new Version(number));
    }

    private Reply all(Call call) {
        Filter filter = call.filter();
        Range<Position> range = range(call, call.text("from").map(from -> Call.position("from", from)));
        return pages.take(() -> Reply.json(log.readAll(filter, range)));
    }

    private static <P> Range<P> range(Call call, Optional<P> from) {
        return new Range<>(call.choice("direction", Direction.FORWARD), from.orElse(null), call.limit());
    }
}
