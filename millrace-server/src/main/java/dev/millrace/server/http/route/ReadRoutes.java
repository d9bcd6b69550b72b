package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.Statement;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.query.Query;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import dev.millrace.server.http.message.SearchParameters;
import dev.millrace.view.After;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.Optional;

/** Reading views: by key, by condition, by search and by SQL. */
record ReadRoutes(
        Millrace millrace, QueryPermits queries, ReadPermits items, ReadPermits searches, ReadPermits replays) {
    private static final Allowed STATEMENT = Allowed.of("sql", "parameters", "after", "wait");

    static final List<String> SEARCH_PARAMETERS = List.of(
            "q",
            "match",
            "facets",
            "facetLimit",
            "highlight",
            "offset",
            "where",
            "parameters",
            "order",
            "limit",
            "cursor",
            "after",
            "wait");

    List<Route> routes() {
        return List.of(
                Route.get("/views/{view}/documents/{key}", AccessRole.READ, this::get)
                        .taking("after", "wait", "asOf"),
                Route.get("/views/{view}/documents", AccessRole.READ, this::query)
                        .taking("where", "parameters", "order", "limit", "cursor", "after", "wait")
                        .asQuery(),
                Route.get("/views/{view}/search", AccessRole.READ, this::search)
                        .taking(SEARCH_PARAMETERS.toArray(String[]::new)),
                Route.post("/sql", AccessRole.READ, this::sql)
                        .taking("after", "wait")
                        .withBody()
                        .asQuery());
    }

    private BufferedReply get(ApiRequest call) {
        String key = Names.checkId("key", call.path("key"));
        ViewReader<Json> view = view(call);
        Optional<AsOf> moment = call.moment("asOf", millrace.log());
        if (moment.isPresent()) {
            return replays.take(() -> BufferedReply.json(view.asOf(moment.get())
                    .getVersioned(key)
                    .orElseThrow(() -> HttpErrors.notFound("view " + call.path("view") + " had no document " + key
                            + " then; it came later, or had been deleted"))));
        }
        return items.take(() -> BufferedReply.json(view.getVersioned(key)
                .orElseThrow(() -> HttpErrors.notFound("view " + call.path("view") + " has no document " + key
                        + "; if its events are recent, read with after=head"))));
    }

    private BufferedReply query(ApiRequest call) {
        Query query = call.query();
        ViewReader<Json> view = view(call);
        return queries.take(call.path("view"), () -> BufferedReply.json(view.query(query)));
    }

    private BufferedReply search(ApiRequest call) {
        Search search = SearchParameters.read(call);
        ViewReader<Json> view = view(call);
        return searches.take(() -> BufferedReply.json(view.search(search)));
    }

    private ViewReader<Json> view(ApiRequest call) {
        return millrace.view(call.path("view")).after(ApiRequest.freshness(call::text));
    }

    private BufferedReply sql(ApiRequest call) {
        BodyObject statement = call.body().object(STATEMENT);
        String sql = statement.requiredText("sql");
        List<Object> parameters = statement.parameters("parameters");
        After after = ApiRequest.freshness(name -> statement.text(name).or(() -> call.text(name)));
        return queries.take(
                Statement.parse(sql, parameters).source(),
                () -> BufferedReply.json(millrace.sql(sql, parameters, after)));
    }
}
