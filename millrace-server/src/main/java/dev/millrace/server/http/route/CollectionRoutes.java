package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.wire.CollectionJson;
import dev.millrace.internal.wire.EntryJson;
import dev.millrace.internal.wire.FieldJson;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.server.http.message.AbsentException;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.BodyObject;
import dev.millrace.server.http.message.BodyObject.Allowed;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.ETags;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.Route;
import dev.millrace.view.After;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reading and writing collections. */
record CollectionRoutes(Millrace millrace, QueryPermits queries, ReadPermits pages, ReadPermits items) {
    private static final String DOCUMENTS = "/collections/{name}/documents";
    private static final String DOCUMENT = DOCUMENTS + "/{key}";
    private static final Allowed BULK =
            Allowed.of().withList("documents", Allowed.of("key", "document", "ttl", "expiresAt"));

    private record PutJson(String key, @Nullable Instant expiresAt) {}

    private record ScanJson(
            List<EntryJson> entries, @Nullable String cursor) {}

    List<Route> routes() {
        return List.of(
                Route.get("/collections", AccessRole.READ, call -> all()),
                Route.get(DOCUMENT, AccessRole.READ, this::get).taking("fresh"),
                Route.put(DOCUMENT, AccessRole.WRITE, this::put).taking("ttl", "expiresAt"),
                Route.delete(DOCUMENT, AccessRole.WRITE, this::delete),
                // A collection never lags behind the log, so `after` is accepted and has no effect.
                Route.get(DOCUMENTS, AccessRole.READ, this::query)
                        .taking("where", "parameters", "order", "limit", "cursor", "after", "wait")
                        .asQuery(),
                Route.post(DOCUMENTS, AccessRole.WRITE, this::putAll).withBody(),
                Route.get("/collections/{name}/entries", AccessRole.READ, this::scan)
                        .taking("cursor", "limit", "etags"));
    }

    private BufferedReply all() {
        return BufferedReply.json(Map.of(
                "collections",
                millrace.collections().stream()
                        .map(each -> new CollectionJson(
                                each.name(),
                                FieldJson.of(each.fields()),
                                millrace.isCached(each.name()),
                                count(each),
                                millrace.collectionError(each.name()).orElse(null)))
                        .toList()));
    }

    /** Returns null unless the grid holds every document. */
    private @Nullable Object count(CollectionDefinition<?> collection) {
        if (!millrace.isCached(collection.name())) {
            return null;
        }
        try {
            String sql = "SELECT count(*) FROM \"" + collection.name() + "\"";
            return millrace.sql(sql, List.of(), After.ANY.waitingUpTo(Duration.ZERO))
                    .rows()
                    .get(0)
                    .get(0);
        } catch (MillraceException e) {
            if (e.code() != Code.NOT_CAUGHT_UP && e.code() != Code.UNAVAILABLE) {
                throw e;
            }
            return null;
        }
    }

    private BufferedReply get(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        String key = call.path("key");
        boolean fresh = call.flag("fresh");
        return items.take(() -> (fresh ? collection.getFresh(key) : collection.get(key))
                .map(entry -> ETags.tag(BufferedReply.json(EntryJson.of(entry, false)), entry))
                .orElseThrow(() -> AbsentException.entry(call.path("name"), key)));
    }

    private BufferedReply put(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        var put = new Put<>(call.path("key"), call.body().json(), expiry(call));
        Entry<Json> entry = ETags.condition(call)
                .map(condition -> collection.put(put, condition))
                .orElseGet(() -> collection.put(put));
        return ETags.tag(BufferedReply.json(new PutJson(entry.key(), entry.expiresAt())), entry);
    }

    private BufferedReply delete(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        String key = call.path("key");
        ETags.condition(call)
                .ifPresentOrElse(condition -> collection.delete(key, condition), () -> collection.delete(key));
        return BufferedReply.noContent();
    }

    private BufferedReply query(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        Query query = call.query();
        return queries.take(call.path("name"), () -> BufferedReply.json(collection.query(query)));
    }

    private BufferedReply putAll(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        List<Put<Json>> puts = call.body().object(BULK).list("documents").stream()
                .map(each -> new Put<>(
                        each.requiredText("key"),
                        each.json("document").orElseThrow(() -> each.missing("document")),
                        expiry(each)))
                .toList();
        collection.putAll(puts);
        return BufferedReply.json(Map.of("written", puts.size()));
    }

    private BufferedReply scan(ApiRequest call) {
        DocumentCollection<Json> collection = collection(call);
        int limit = call.limit();
        boolean withEtags = call.flag("etags");
        return pages.take(() -> {
            Entries<Json> page = collection.scan(call.text("cursor").orElse(null), limit);
            return BufferedReply.json(new ScanJson(
                    page.entries().stream()
                            .map(entry -> EntryJson.of(entry, withEtags))
                            .toList(),
                    page.cursor()));
        });
    }

    private DocumentCollection<Json> collection(ApiRequest call) {
        return millrace.collection(call.path("name"));
    }

    private static @Nullable Expiry expiry(ApiRequest put) {
        Optional<Expiry> ttl = put.text("ttl").map(text -> Expiry.after(ApiRequest.duration("ttl", text)));
        String time = put.text("expiresAt").orElse(null);
        if (time == null) {
            return ttl.orElse(null);
        }
        if (ttl.isPresent()) {
            throw HttpErrors.invalid("ttl must be left out beside expiresAt");
        }
        return time.equals("never")
                ? Expiry.NEVER
                : Expiry.at(Times.parse(time)
                        .orElseThrow(() -> HttpErrors.invalid("expiresAt must be never, or " + Times.FORMS)));
    }

    private static @Nullable Expiry expiry(BodyObject put) {
        Optional<Duration> ttl = put.text("ttl").map(text -> ApiRequest.duration(put.path("ttl"), text));
        if (!put.has("expiresAt")) {
            return ttl.map(Expiry::after).orElse(null);
        }
        if (ttl.isPresent()) {
            throw put.wrong("ttl", "left out beside expiresAt");
        }
        return Expiry.at(put.time("expiresAt").orElse(null));
    }
}
