package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.StatusJson;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Operating views: their status and definitions, and commands such as pause and rebuild. */
record ViewRoutes(Millrace millrace, ReadPermits pages) {

    private static final Query ANY_ONE = new Query(null, List.of(), null, 1, null);

    /** A query waits for every partition, where a read by key waits for one. Naming a key spares it a scan. */
    private static final Query ONE_KEY = Query.where("__key = 'any'");

    private enum ProblemsOf {
        LIVE,
        BUILD
    }

    List<Route> routes() {
        return List.of(
                Route.get("/views", AccessRole.READ, this::all).taking("sources"),
                Route.get(
                                "/views/{view}",
                                AccessRole.READ,
                                call -> status(caughtUp(call).status()))
                        .taking("after", "wait"),
                Route.put("/views/{view}", AccessRole.ADMIN, this::apply),
                Route.delete("/views/{view}", AccessRole.ADMIN, this::drop),
                Route.get("/views/{view}/definition", AccessRole.READ, this::definition),
                Route.get("/views/{view}/problems", AccessRole.READ, this::problems)
                        .taking("limit", "cursor", "of", "after", "wait"),
                Route.get("/views/{view}/documents/{key}/events", AccessRole.READ, this::events)
                        .taking("limit"),
                Route.get("/views/{view}/documents/{key}/history", AccessRole.READ, this::history)
                        .taking("limit", "cursor"),
                verb("pause", (view, call) -> view.pause(part(call))).taking("part"),
                verb("resume", (view, call) -> view.resume(part(call))).taking("part"),
                verb("throttle", ViewRoutes::throttle).taking("rate", "part"),
                guarded("rebuild", ViewControl::rebuild, ViewControl::rebuild),
                guarded("reindex", ViewControl::reindex, ViewControl::reindex),
                guarded("rollback", ViewControl::rollback, ViewControl::rollback),
                guarded("switch", ViewControl::switchOver, ViewControl::switchOver),
                guarded("cancel", ViewControl::cancel, ViewControl::cancel),
                Route.post("/views/{view}/verify", AccessRole.ADMIN, this::verify)
                        .taking("repair"));
    }

    private Route verb(String name, BiFunction<ViewControl, ApiRequest, ViewStatus> action) {
        return Route.post("/views/{view}/" + name, AccessRole.ADMIN, call -> status(action.apply(control(call), call)));
    }

    /** Makes a verb that may name the generation that it is meant for. */
    private Route guarded(
            String name, Function<ViewControl, ViewStatus> onAny, BiFunction<ViewControl, Integer, ViewStatus> onOne) {
        return verb(
                        name,
                        (view, call) -> call.guard("generation")
                                .map(number -> onOne.apply(view, (int) Math.min(number, Integer.MAX_VALUE)))
                                .orElseGet(() -> onAny.apply(view)))
                .taking("generation");
    }

    private BufferedReply all(ApiRequest call) {
        List<StatusJson> views = millrace.views().stream().map(StatusJson::of).toList();
        return BufferedReply.json(
                call.flag("sources")
                        ? Map.of(
                                "views", views, "sources", millrace.forClients().sourcesOfViews())
                        : Map.of("views", views));
    }

    private BufferedReply apply(ApiRequest call) {
        return status(millrace.apply(
                new ViewDefinitions().compile(call.path("view"), call.body().json())));
    }

    private BufferedReply drop(ApiRequest call) {
        control(call).drop();
        return BufferedReply.noContent();
    }

    private BufferedReply definition(ApiRequest call) {
        String view = call.path("view");
        return BufferedReply.json(millrace.source(view)
                .map(ViewSource::definition)
                .orElseThrow(() -> HttpErrors.notFound(
                        "there is no view " + view + ", or it is written in Java; GET /views lists the views")));
    }

    private BufferedReply problems(ApiRequest call) {
        ViewControl view = caughtUp(call);
        boolean live = call.choice("of", ProblemsOf.LIVE) == ProblemsOf.LIVE;
        int limit = call.limit();
        if (live && call.text("after").isPresent() && view.status().searchable()) {
            // What the index rejects is known only once it has been sent.
            await(call, reader -> reader.search("", ANY_ONE));
        }
        String cursor = call.text("cursor").orElse(null);
        return BufferedReply.json(live ? view.problems(cursor, limit) : view.buildProblems(cursor, limit));
    }

    private BufferedReply history(ApiRequest call) {
        String key = Names.checkId("key", call.path("key"));
        int limit = call.limit();
        return pages.take(() -> BufferedReply.json(
                control(call).history(key, call.text("cursor").orElse(null), limit)));
    }

    private BufferedReply events(ApiRequest call) {
        String key = Names.checkId("key", call.path("key"));
        int limit = call.limit();
        return pages.take(
                () -> BufferedReply.json(Map.of("events", control(call).history(key, limit))));
    }

    private BufferedReply verify(ApiRequest call) {
        return BufferedReply.json(
                call.flag("repair") ? control(call).repair() : control(call).verify());
    }

    /** Waits for the live grid only if asked to, so that a view that is stuck can always be looked at. */
    private ViewControl caughtUp(ApiRequest call) {
        if (call.text("after").isPresent()) {
            await(call, reader -> reader.query(ONE_KEY));
        }
        return control(call);
    }

    /** Waits for the view by making a read and discarding the result. */
    private void await(ApiRequest call, Function<ViewReader<Json>, Object> read) {
        ViewReader<Json> view = millrace.view(call.path("view")).after(ApiRequest.freshness(call::text));
        pages.take(() -> read.apply(view));
    }

    private ViewControl control(ApiRequest call) {
        return millrace.control(call.path("view"));
    }

    private static ViewStatus throttle(ViewControl view, ApiRequest call) {
        return call.rate().map(rate -> view.throttle(part(call), rate)).orElseGet(() -> view.unthrottle(part(call)));
    }

    private static Part part(ApiRequest call) {
        return call.choice("part", Part.SEARCH);
    }

    private static BufferedReply status(ViewStatus status) {
        return BufferedReply.json(StatusJson.of(status));
    }
}
