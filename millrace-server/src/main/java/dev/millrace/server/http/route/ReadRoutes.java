package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.plan.Statement;
import dev.millrace.internal.wire.TypedRows;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.query.Query;
import dev.millrace.query.Rows;
import dev.millrace.server.http.message.AbsentException;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.Route;
import dev.millrace.server.http.message.SearchParameters;
import dev.millrace.view.After;
import dev.millrace.view.DocumentType;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reading views: by key, by condition, by search and by SQL. */
record ReadRoutes(
        Millrace millrace, QueryPermits queries, ReadPermits items, ReadPermits searches, ReadPermits replays) {
    private static final Allowed STATEMENT = Allowed.of("sql", "parameters", "after", "wait");

    static final List<String> SEARCH_PARAMETERS = List.of(
            "q",
            "match",
            "facets",
            "facet",
            "reader",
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
                        .taking("after", "wait", "asOf", "reader"),
                Route.get("/views/{view}/documents", AccessRole.READ, this::query)
                        .taking("where", "parameters", "order", "limit", "cursor", "after", "wait", "reader")
                        .asQuery(),
                Route.get("/views/{view}/search", AccessRole.READ, this::search)
                        .taking(SEARCH_PARAMETERS.toArray(String[]::new)),
                Route.post("/sql", AccessRole.READ, this::sql)
                        .taking("after", "wait", "typed")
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
                    .orElseThrow(() -> AbsentException.pastDocument(call.path("view"), key))));
        }
        return items.take(() -> BufferedReply.json(
                view.getVersioned(key).orElseThrow(() -> AbsentException.document(call.path("view"), key))));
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
        return readerOf(millrace, call).after(ApiRequest.freshness(call::text));
    }

    /** Returns a reader of the live generation, or of the one that fits the type that a client describes. */
    static ViewReader<Json> readerOf(Millrace millrace, ApiRequest call) {
        String view = call.path("view");
        return call.json("reader", DocumentType.class, "as the Java client sends it")
                .map(type -> millrace.forClients().view(view, type))
                .orElseGet(() -> millrace.view(view));
    }

    private BufferedReply sql(ApiRequest call) {
        BodyObject statement = call.body().object(STATEMENT);
        String sql = statement.requiredText("sql");
        List<Object> parameters = statement.parameters("parameters");
        After after = ApiRequest.freshness(name -> statement.text(name).or(() -> call.text(name)));
        UnaryOperator<Rows> form = call.flag("typed") ? TypedRows::marked : UnaryOperator.identity();
        return queries.take(
                Statement.parse(sql, parameters).source(),
                () -> BufferedReply.json(form.apply(millrace.sql(sql, parameters, after))));
    }
}
