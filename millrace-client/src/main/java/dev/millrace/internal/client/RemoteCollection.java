package dev.millrace.internal.client;

import static java.util.Objects.requireNonNull;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entries;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Expiry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.Refusal;
import dev.millrace.internal.http.Reply;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.EntryJson;
import dev.millrace.json.Json;
import dev.millrace.query.Documents;
import dev.millrace.query.Query;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A server's collection. A write whose answer is lost is not repeated: the first try could still arrive, and undo a later write.
 *
 * @param expiry of a put that names none; null for the server's default
 */
record RemoteCollection<T>(
        Server server,
        Mapping mapping,
        String name,
        Class<T> type,
        @Nullable Expiry expiry) implements DocumentCollection<T> {
    private static final Pattern ETAG = Pattern.compile("[A-Za-z0-9-]+");

    private record Written(@Nullable Instant expiresAt) {}

    private record Scan(List<EntryJson> entries, @Nullable String cursor) {}

    @Override
    public Optional<Entry<T>> get(String key) {
        return find(document("GET", key));
    }

    @Override
    public Optional<Entry<T>> getFresh(String key) {
        return find(document("GET", key).with("fresh", true));
    }

    @Override
    public Entry<T> put(Put<T> put) {
        return write(put, document("PUT", put.key()));
    }

    @Override
    public Entry<T> put(Put<T> put, Precondition condition) {
        return write(put, guarded(document("PUT", put.key()), condition));
    }

    @Override
    public void putAll(List<Put<T>> puts) {
        List<Map<String, @Nullable Object>> documents = new ArrayList<>();
        for (Put<T> put : puts) {
            Map<String, @Nullable Object> json = new HashMap<>(expiryOf(put));
            try {
                json.put("key", Names.checkId("key", put.key()));
                json.put("document", encode(put));
            } catch (MillraceException e) {
                throw new MillraceException(
                        e.code(), "document " + (documents.size() + 1) + " of the bulk put: " + e.getMessage(), e);
            }
            documents.add(json);
        }
        server.send(Server.post("collections", name, "documents").withBody(Map.of("documents", documents)));
    }

    @Override
    public void delete(String key) {
        change(key, document("DELETE", key));
    }

    @Override
    public void delete(String key, Precondition condition) {
        change(key, guarded(document("DELETE", key), condition));
    }

    @Override
    public Documents<T> query(Query query) {
        ApiCall call = new Queries(mapping).of(Server.get("collections", name, "documents"), query);
        return server.<Documents<Json>>read(server.scanning(call), Documents.class, Json.class)
                .map(document -> mapping.read(document, type));
    }

    @Override
    public Entries<T> scan(@Nullable String cursor, int limit) {
        Scan page = server.read(
                Server.paged(Server.get("collections", name, "entries"), cursor, limit)
                        .with("etags", true),
                Scan.class);
        return new Entries<>(
                page.entries.stream()
                        .map(entry -> typed(entry, requireNonNull(entry.etag())))
                        .toList(),
                page.cursor);
    }

    private ApiCall document(String method, String key) {
        return Server.call(method, "collections", name, "documents", Names.checkId("key", key));
    }

    private Optional<Entry<T>> find(ApiCall call) {
        return server.find(call).map(reply -> typed(reply.as(EntryJson.class), etagOf(reply.headers())));
    }

    private Entry<T> write(Put<T> put, ApiCall call) {
        ApiCall expiring = call.withBody(encode(put));
        for (var given : expiryOf(put).entrySet()) {
            expiring = expiring.with(given.getKey(), Objects.requireNonNullElse(given.getValue(), "never"));
        }
        Reply reply = change(put.key(), expiring);
        return new Entry<>(
                put.key(), put.document(), reply.<Written>as(Written.class).expiresAt, etagOf(reply.headers()));
    }

    private Reply change(String key, ApiCall call) {
        try {
            return server.http().exchange(call);
        } catch (Refusal e) {
            if (e.code() != Code.PRECONDITION_FAILED) {
                throw e;
            }
            Json current = e.problem().get("current");
            throw new PreconditionFailedException(
                    name,
                    current.isNull()
                            ? null
                            : new Entry<>(
                                    key, current, e.problem().get("expiresAt").as(Instant.class), etagOf(e.headers())),
                    mapping::read);
        }
    }

    /** Returns {@code ttl} or {@code expiresAt}, which is null for never, or neither. */
    private Map<String, @Nullable Object> expiryOf(Put<T> put) {
        Expiry given = put.expiry() == null ? expiry : put.expiry();
        if (given instanceof Expiry.Ttl after) {
            return Collections.singletonMap("ttl", Server.spell(after.ttl()));
        }
        return given == null
                ? Collections.emptyMap()
                : Collections.singletonMap("expiresAt", given.from(Instant.EPOCH));
    }

    private Json encode(Put<T> put) {
        return mapping.write(put.document(), type).json();
    }

    private Entry<T> typed(EntryJson entry, String etag) {
        return new Entry<>(entry.key(), mapping.read(entry.document(), type), entry.expiresAt(), etag);
    }

    /** No entry has an ETag of other characters, and a header could read them as several ETags. */
    private static ApiCall guarded(ApiCall call, Precondition condition) {
        if (requireNonNull(condition) instanceof Precondition.Matches any) {
            return call.withHeader(
                    "If-Match",
                    any.etags().stream()
                            .filter(ETAG.asMatchPredicate())
                            .collect(Collectors.joining("\",\"", "\"", "\"")));
        }
        return call.withHeader(condition instanceof Precondition.Absent ? "If-None-Match" : "If-Match", "*");
    }

    /** A proxy that compresses marks an ETag as weak. */
    private static String etagOf(HttpHeaders headers) {
        return headers.firstValue("ETag")
                .orElseThrow(() -> Code.UNAVAILABLE.failure(
                        "the server's answer has no ETag; let any proxy in between pass that header on"))
                .replaceAll("^W/|\"", "");
    }
}
