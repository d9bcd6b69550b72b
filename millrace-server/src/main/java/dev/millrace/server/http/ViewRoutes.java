package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.limit.Names;
import dev.millrace.query.Query;
import dev.millrace.server.config.ViewDefinitions;
import dev.millrace.view.Outline;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Looking after views: their status and definitions, and the operator's verbs. */
final class ViewRoutes {
    private static final Pattern RATE = Pattern.compile("\\d{1,12}(\\.\\d{1,9})?([eE]-?\\d)?");

    /** A query waits for every partition, where a read by key waits for one. */
    private static final Query ANY_ONE = new Query(null, List.of(), null, 1, null);

    private final Millrace millrace;
    private final Turns pages;

    private enum Generation {
        LIVE,
        BUILD
    }

    ViewRoutes(Millrace millrace, Turns pages) {
        this.millrace = millrace;
        this.pages = pages;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/views", Role.READ, call -> all()),
                Route.get(
                                "/views/{view}",
                                Role.READ,
                                call -> status(caughtUp(call).status()))
                        .taking("after", "wait"),
                Route.put("/views/{view}", Role.ADMIN, this::apply),
                Route.delete("/views/{view}", Role.ADMIN, this::drop),
                Route.get("/views/{view}/definition", Role.READ, this::definition),
                Route.get("/views/{view}/problems", Role.READ, this::problems).taking("limit", "of", "after", "wait"),
                Route.get("/views/{view}/documents/{key}/events", Role.READ, this::history)
                        .taking("limit"),
                verb("pause", (view, call) -> view.pause(part(call))).taking("part"),
                verb("resume", (view, call) -> view.resume(part(call))).taking("part"),
                verb("throttle", ViewRoutes::throttle).taking("rate", "part"),
                verb("rebuild", (view, call) -> view.rebuild()),
                verb("reindex", (view, call) -> view.reindex()),
                verb("rollback", (view, call) -> view.rollback()),
                verb("switch", (view, call) -> view.switchOver()),
                verb("cancel", (view, call) -> view.cancel()),
                Route.post("/views/{view}/verify", Role.ADMIN, this::verify).taking("repair"));
    }

    private Route verb(String name, BiFunction<ViewControl, Call, ViewStatus> action) {
        return Route.post("/views/{view}/" + name, Role.ADMIN, call -> status(action.apply(control(call), call)));
    }

    private Reply all() {
        return Reply.json(
                Map.of("views", millrace.views().stream().map(StatusJson::of).toList()));
    }

    private Reply apply(Call call) {
        return status(millrace.apply(
                new ViewDefinitions().compile(call.path("view"), call.body().json())));
    }

    private Reply drop(Call call) {
        control(call).drop();
        return Reply.noContent();
    }

    private Reply definition(Call call) {
        String view = call.path("view");
        return Reply.json(millrace.definitions().stream()
                .filter(outline -> outline.name().equals(view))
                .findFirst()
                .map(Outline::source)
                .map(ViewSource::definition)
                .orElseThrow(() -> Problems.notFound(
                        "there is no view " + view + ", or it is written in Java; GET /views lists the views")));
    }

    private Reply problems(Call call) {
        ViewControl view = caughtUp(call);
        boolean live = call.choice("of", Generation.LIVE) == Generation.LIVE;
        int limit = call.limit();
        if (live && call.text("after").isPresent() && view.status().searchable()) {
            // What the index rejects is known only once it has been sent.
            await(call, reader -> reader.search("", ANY_ONE));
        }
        return Reply.json(Map.of("problems", live ? view.problems(limit) : view.buildProblems(limit)));
    }

    private Reply history(Call call) {
        String key = Names.checkId("key", call.path("key"));
        int limit = call.limit();
        return pages.take(() -> Reply.json(Map.of("events", control(call).history(key, limit))));
    }

    private Reply verify(Call call) {
        return Reply.json(
                call.flag("repair") ? control(call).repair() : control(call).verify());
    }

    /** Waits for the live grid only if asked to, so that a view that is stuck can always be looked at. */
    private ViewControl caughtUp(Call call) {
        if (call.text("after").isPresent()) {
            await(call, reader -> reader.query(ANY_ONE));
        }
        return control(call);
    }

    /** Makes a read only for its wait. */
    private void await(Call call, Consumer<ViewReader<Json>> read) {
        ViewReader<Json> view = millrace.view(call.path("view"));
        pages.take(Call.freshness(call::text, millrace.log()), after -> {
            read.accept(view.after(after));
            return Reply.noContent();
        });
    }

    private ViewControl control(Call call) {
        return millrace.control(call.path("view"));
    }

    private static ViewStatus throttle(ViewControl view, Call call) {
        String rate = call.text("rate").orElse("");
        if (rate.equals("off")) {
            return view.unthrottle(part(call));
        }
        if (!RATE.matcher(rate).matches() || Double.parseDouble(rate) == 0) {
            throw Problems.invalid("rate must be a number above 0, per second, or off");
        }
        return view.throttle(part(call), Double.parseDouble(rate));
    }

    private static Part part(Call call) {
        return call.choice("part", Part.SEARCH);
    }

    private static Reply status(ViewStatus status) {
        return Reply.json(StatusJson.of(status));
    }
}
