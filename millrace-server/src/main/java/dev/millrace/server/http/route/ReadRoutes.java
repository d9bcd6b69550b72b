package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.function.Function;

/** Reading views: by key, by condition, by search and by SQL. */
final class ReadRoutes {
    private static final Allowed STATEMENT = Allowed.of("sql", "parameters", "after", "wait");

    private final Millrace millrace;
    private final ReadPermits pages;
    private final ReadPermits items;
    private final ReadPermits searches;

    ReadRoutes(Millrace millrace, ReadPermits pages, HttpLimits limits) {
        this.millrace = millrace;
        this.pages = pages;
        this.items = ReadPermits.forItems(limits);
        this.searches = ReadPermits.forPages(limits);
    }

    List<Route> routes() {
        return List.of(
                Route.get("/views/{view}/documents/{key}", AccessRole.READ, this::get)
                        .taking("after", "wait"),
                Route.get("/views/{view}/documents", AccessRole.READ, this::query)
                        .taking("where", "order", "limit", "cursor", "after", "wait"),
                Route.get("/views/{view}/search", AccessRole.READ, this::search)
                        .taking("q", "where", "order", "limit", "cursor", "after", "wait"),
                Route.post("/sql", AccessRole.READ, this::sql)
                        .taking("after", "wait")
                        .withBody());
    }

    private BufferedReply get(ApiRequest call) {
        String key = Names.checkId("key", call.path("key"));
        return read(
                call,
                items,
                view -> view.getVersioned(key)
                        .orElseThrow(() -> HttpErrors.notFound("view " + call.path("view") + " has no document " + key
                                + "; if its events are recent, read with after=head")));
    }

    private BufferedReply query(ApiRequest call) {
        Query query = call.query();
        return read(call, pages, view -> view.query(query));
    }

    private BufferedReply search(ApiRequest call) {
        Query query = call.query();
        return read(call, searches, view -> view.search(call.text("q").orElse(""), query));
    }

    private BufferedReply read(ApiRequest call, ReadPermits permits, Function<ViewReader<Json>, Object> read) {
        ViewReader<Json> view = millrace.view(call.path("view"));
        return permits.take(
                ApiRequest.freshness(call::text, millrace.log()),
                after -> BufferedReply.json(read.apply(view.after(after))));
    }

    private BufferedReply sql(ApiRequest call) {
        BodyObject statement = call.body().object(STATEMENT);
        String sql = statement.requiredText("sql");
        List<Object> parameters = statement.scalars("parameters");
        return pages.take(
                ApiRequest.freshness(name -> statement.text(name).or(() -> call.text(name)), millrace.log()),
                after -> BufferedReply.json(millrace.sql(sql, parameters, after)));
    }
}
