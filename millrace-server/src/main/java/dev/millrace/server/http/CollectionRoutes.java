package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.query.Query;
import dev.millrace.server.http.Members.Shape;
import dev.millrace.view.After;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reading and writing collections. */
final class CollectionRoutes {
    private static final String DOCUMENTS = "/collections/{name}/documents";
    private static final String DOCUMENT = DOCUMENTS + "/{key}";
    private static final Shape BULK = Shape.of().withList("documents", Shape.of("key", "document", "ttl", "expiresAt"));

    private final Millrace millrace;
    private final Turns pages;
    private final Turns items;

    private record Summary(
            String name, List<FieldJson> fields, @Nullable Object documents) {}

    private record Written(String key, @Nullable Instant expiresAt) {}

    private record Stored(String key, @Nullable Instant expiresAt, Json document) {
        static Stored of(Entry<Json> entry) {
            return new Stored(entry.key(), entry.expiresAt(), entry.document());
        }
    }

    private record Scanned(List<Stored> entries, @Nullable String cursor) {}

    CollectionRoutes(Millrace millrace, Turns pages, Turns items) {
        this.millrace = millrace;
        this.pages = pages;
        this.items = items;
    }

    List<Route> routes() {
        return List.of(
                Route.get("/collections", Role.READ, call -> all()),
                Route.get(DOCUMENT, Role.READ, this::get).taking("fresh"),
                Route.put(DOCUMENT, Role.WRITE, this::put).taking("ttl"),
                Route.delete(DOCUMENT, Role.WRITE, this::delete),
                // A collection does not trail the log, so it meets any `after`.
                Route.get(DOCUMENTS, Role.READ, this::query)
                        .taking("where", "order", "limit", "cursor", "after", "wait"),
                Route.post(DOCUMENTS, Role.WRITE, this::putAll).withBody(),
                Route.get("/collections/{name}/entries", Role.READ, this::scan).taking("cursor", "limit"));
    }

    private Reply all() {
        return Reply.json(Map.of(
                "collections",
                millrace.collections().stream()
                        .map(each -> new Summary(
                                each.name(), FieldJson.of(each.schema().fields()), count(each)))
                        .toList()));
    }

    /** Returns null unless the grid holds every document. */
    private @Nullable Object count(CollectionDefinition<?> collection) {
        if (collection.cacheSize().isPresent()) {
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

    private Reply get(Call call) {
        DocumentCollection<Json> collection = collection(call);
        String key = call.path("key");
        boolean fresh = call.flag("fresh");
        return items.take(() -> (fresh ? collection.getFresh(key) : collection.get(key))
                .map(entry -> ETags.tag(Reply.json(Stored.of(entry)), entry))
                .orElseThrow(() -> Problems.notFound("collection " + call.path("name") + " has no document " + key
                        + ", or it has expired; a put creates it")));
    }

    private Reply put(Call call) {
        DocumentCollection<Json> collection = collection(call);
        Expiry expiry = call.text("ttl")
                .map(ttl -> Expiry.after(Call.duration("ttl", ttl)))
                .orElse(null);
        var put = new Put<>(call.path("key"), call.body().json(), expiry);
        Entry<Json> entry = ETags.condition(call)
                .map(condition -> collection.put(put, condition))
                .orElseGet(() -> collection.put(put));
        return ETags.tag(Reply.json(new Written(entry.key(), entry.expiresAt())), entry);
    }

    private Reply delete(Call call) {
        DocumentCollection<Json> collection = collection(call);
        String key = call.path("key");
        ETags.condition(call)
                .ifPresentOrElse(condition -> collection.delete(key, condition), () -> collection.delete(key));
        return Reply.noContent();
    }

    private Reply query(Call call) {
        DocumentCollection<Json> collection = collection(call);
        Query query = call.query();
        return pages.take(() -> Reply.json(collection.query(query)));
    }

    private Reply putAll(Call call) {
        DocumentCollection<Json> collection = collection(call);
        List<Put<Json>> puts = call.body().members(BULK).list("documents").stream()
                .map(each -> new Put<>(
                        each.requiredText("key"),
                        each.json("document").orElseThrow(() -> each.missing("document")),
                        expiry(each)))
                .toList();
        collection.putAll(puts);
        return Reply.json(Map.of("written", puts.size()));
    }

    private Reply scan(Call call) {
        DocumentCollection<Json> collection = collection(call);
        int limit = call.limit();
        return pages.take(() -> {
            Entries<Json> page = collection.scan(call.text("cursor").orElse(null), limit);
            return Reply.json(
                    new Scanned(page.entries().stream().map(Stored::of).toList(), page.cursor()));
        });
    }

    private DocumentCollection<Json> collection(Call call) {
        return millrace.collection(call.path("name"));
    }

    private static @Nullable Expiry expiry(Members put) {
        Optional<Duration> ttl = put.text("ttl").map(text -> Call.duration(put.path("ttl"), text));
        if (!put.has("expiresAt")) {
            return ttl.map(Expiry::after).orElse(null);
        }
        if (ttl.isPresent()) {
            throw put.wrong("ttl", "left out beside expiresAt");
        }
        return Expiry.at(put.time("expiresAt").orElse(null));
    }
}
