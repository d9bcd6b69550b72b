package dev.millrace.server.importer;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.collection.BsonRules;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.server.config.Durations;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.InputRow;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.parse.TimeFormats;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts each record into a collection. Of records with one key, the last stays. */
final class CollectionDestination implements Destination {
    private static final Set<String> ENTRY = Set.of("key", "document", "expiresAt", "ttl");

    private static final Set<String> EXPORTED = Set.of("key", "document", "expiresAt");

    private final ApiClient client;
    private final String collection;
    private final @Nullable Template key;
    private final Fingerprints keys = new Fingerprints();
    private long replaced;
    private long firstReplacingLine;

    CollectionDestination(ApiClient client, String collection, @Nullable Template key) {
        this.client = client;
        this.collection = collection;
        this.key = key;
    }

    @Override
    public List<Template> templates() {
        return key == null ? List.of() : List.of(key);
    }

    @Override
    public Optional<String> timeField() {
        return Optional.empty();
    }

    @Override
    public boolean takesEnvelopes() {
        return key == null;
    }

    @Override
    public ImportItem prepare(InputRow row, TimeFormats times) {
        JsonObject record = row.fields();
        if (key == null
                && !(JsonObject.isString(record.get("key"))
                        && ENTRY.containsAll(record.properties().keySet()))) {
            throw new BadRecord("the record is not an entry as `export --collection` writes it; "
                    + "to take each record as a document, name its key, as in --key '{id}'");
        }
        if (key != null && row.number() == 1) {
            key.requireBraces(row);
        }
        boolean isEntry = key == null || isExportedUnder(key, record);
        if (!(isEntry ? record.get("document") : row.json()).isObject()) {
            throw new BadRecord("a document must be a JSON object");
        }
        String name = Names.checkId("key", key == null ? record.text("key") : key.fill(row));
        if (keys.put(Fingerprints.of(name), 0) != Fingerprints.ABSENT && replaced++ == 0) {
            firstReplacingLine = row.line();
        }
        Json entry = row.json();
        if (isEntry) {
            BsonRules.check(record.get("document"));
            checkExpiry(record);
        } else {
            Json document = BsonRules.check(withoutId(row, requireNonNull(key)));
            entry = Json.of(new TreeMap<>(Map.of("key", name, "document", document)).descendingMap());
        }
        return new ImportItem(row.line(), row.number(), name, "", entry, ImportItem.Traits.NONE);
    }

    @Override
    public ImportPlan plan(ItemSpool items, ImportFile.FileIdentity origin) {
        // Fails if there is no such collection.
        client.persist(ApiCall.get("collections", collection, "entries").with("limit", 1));
        return new ImportPlan() {
            @Override
            public void select(Consumer<ImportItem> each) {
                items.forEach(each);
            }

            @Override
            public long send(List<ImportItem> batch) {
                return CollectionDestination.this.send(batch);
            }

            @Override
            public List<String> notes() {
                return replacements();
            }
        };
    }

    @Override
    public Json show(ImportItem item) {
        return item.json();
    }

    @Override
    public long send(List<ImportItem> items) {
        client.persist(ApiCall.post("collections", collection, "documents")
                .withBody(
                        Map.of("documents", items.stream().map(ImportItem::json).toList())));
        return items.size();
    }

    private List<String> replacements() {
        return replaced == 0
                ? List.of()
                : List.of(String.format(
                        Locale.ROOT,
                        "%,d of the records had an earlier one's key and replaced it, first at line %d.",
                        replaced,
                        firstReplacingLine));
    }

    /** MongoDB's {@code _id} is a document's key, and no part of it. It is left out if the key holds all of it. */
    private static Json withoutId(InputRow row, Template key) {
        JsonObject record = row.fields();
        if (!record.has("_id")) {
            return row.json();
        }
        if (!isRead(record.get("_id"), "_id", key.fields())) {
            throw new BadRecord("the document has an _id, which the store keeps for itself; make it the key, "
                    + "as in --key '{_id}' or --key '{_id.$oid}', or rename it");
        }
        Map<String, Json> rest = new LinkedHashMap<>(record.properties());
        rest.remove("_id");
        return Json.of(rest);
    }

    private static boolean isRead(Json value, String path, List<String> fields) {
        return value.isObject()
                ? JsonObject.of(value).properties().entrySet().stream()
                        .allMatch(part -> isRead(part.getValue(), path + "." + part.getKey(), fields))
                : fields.contains(path);
    }

    private static void checkExpiry(JsonObject entry) {
        Json expiresAt = entry.get("expiresAt");
        if (!expiresAt.isNull() && Times.parse(entry.text("expiresAt")).isEmpty()) {
            throw new BadRecord("\"expiresAt\" must be null or " + Times.FORMS);
        }
        Json ttl = entry.get("ttl");
        if (!ttl.isNull()
                && (entry.has("expiresAt") || Durations.parse(entry.text("ttl")).isEmpty())) {
            throw new BadRecord("\"ttl\" must be a duration such as 30s or 7d, and left out beside \"expiresAt\"");
        }
    }

    /** Whoever names an exported entry's own key wants the entry back, not a document that wraps it. */
    private static boolean isExportedUnder(Template key, JsonObject record) {
        return key.onlyField().equals(Optional.of("key"))
                && record.properties().keySet().equals(EXPORTED)
                && JsonObject.isString(record.get("key"))
                && record.get("document").isObject();
    }
}
