package dev.millrace.server.importer;

import dev.millrace.json.Json;
import dev.millrace.limit.Names;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts each record into a collection. Of records with one key, the last stays. */
final class CollectionDestination implements Destination {
    private static final Set<String> ENTRY = Set.of("key", "document", "expiresAt", "ttl");

    private static final Set<String> EXPORTED = Set.of("key", "document", "expiresAt");

    private final Client client;
    private final String collection;
    private final @Nullable Template key;
    private final Fingerprints keys = new Fingerprints();
    private long replaced;
    private long firstReplacingLine;

    CollectionDestination(Client client, String collection, @Nullable Template key) {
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
    public Item prepare(Value record, Records source, long number) {
        if (key == null
                && !(record.get("key").isText()
                        && ENTRY.containsAll(record.members().keySet()))) {
            throw new BadRecord("the record is not an entry as `export --collection` writes it; "
                    + "to take each record as a document, name its key, as in --key '{id}'");
        }
        boolean isEntry = key == null || isExportedUnder(key, record);
        if (!(isEntry ? record.get("document") : record).isObject()) {
            throw new BadRecord("a document must be a JSON object");
        }
        String name = Names.checkId("key", key == null ? record.get("key").text() : key.fill(record, number));
        if (keys.put(Fingerprints.of(name), 0) != Fingerprints.ABSENT && replaced++ == 0) {
            firstReplacingLine = source.line();
        }
        Json entry = isEntry ? record.json() : Json.of(Map.of("key", name, "document", record.json()));
        return new Item(source.line(), number, name, "", false, entry);
    }

    @Override
    public long send(List<Item> items) {
        client.persist(Request.post("collections", collection, "documents")
                .withBody(Map.of("documents", items.stream().map(Item::json).toList())));
        return items.size();
    }

    @Override
    public List<String> notes() {
        return replaced == 0
                ? List.of()
                : List.of(String.format(
                        Locale.ROOT,
                        "%,d of the records had an earlier one's key and replaced it, first at line %d.",
                        replaced,
                        firstReplacingLine));
    }

    /** Whoever names an exported entry's own key wants the entry back, not a document that wraps it. */
    private static boolean isExportedUnder(Template key, Value record) {
        return key.onlyField().equals(Optional.of("key"))
                && record.members().keySet().equals(EXPORTED)
                && record.get("key").isText()
                && record.get("document").isObject();
    }
}
