package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.limit.Names;
import dev.millrace.query.Query;
import dev.millrace.server.http.Members.Shape;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.function.Function;

/** Reading views: by key, by condition, by search and by SQL. */
final class ReadRoutes {
    private static final Shape STATEMENT = Shape.of("sql", "parameters", "after", "wait");

    private final Millrace millrace;
    private final Turns pages;
    private final Turns items;
    private final Turns searches;

    ReadRoutes(Millrace millrace, Turns pages, Capacity capacity) {
        this.millrace = millrace;
        this.pages = pages;
        this.items = Turns.forItems(capacity);
        this.searches = Turns.forPages(capacity);
    }

    List<Route> routes() {
        return List.of(
                Route.get("/views/{view}/documents/{key}", Role.READ, this::get).taking("after", "wait"),
                Route.get("/views/{view}/documents", Role.READ, this::query)
                        .taking("where", "order", "limit", "cursor", "after", "wait"),
                Route.get("/views/{view}/search", Role.READ, this::search)
                        .taking("q", "where", "order", "limit", "cursor", "after", "wait"),
                Route.post("/sql", Role.READ, this::sql).taking("after", "wait").withBody());
    }

    private Reply get(Call call) {
        String key = Names.checkId("key", call.path("key"));
        return read(
                call,
                items,
                view -> view.getVersioned(key)
                        .orElseThrow(() -> Problems.notFound("view " + call.path("view") + " has no document " + key
                                + "; if its events are recent, read with after=head")));
    }

    private Reply query(Call call) {
        Query query = call.query();
        return read(call, pages, view -> view.query(query));
    }

    private Reply search(Call call) {
        Query query = call.query();
        return read(call, searches, view -> view.search(call.text("q").orElse(""), query));
    }

    private Reply read(Call call, Turns turns, Function<ViewReader<Json>, Object> read) {
        ViewReader<Json> view = millrace.view(call.path("view"));
        return turns.take(
                Call.freshness(call::text, millrace.log()), after -> Reply.json(read.apply(view.after(after))));
    }

    private Reply sql(Call call) {
        Members statement = call.body().members(STATEMENT);
        String sql = statement.requiredText("sql");
        List<Object> parameters = statement.scalars("parameters");
        return pages.take(
                Call.freshness(name -> statement.text(name).or(() -> call.text(name)), millrace.log()),
                after -> Reply.json(millrace.sql(sql, parameters, after)));
    }
}
