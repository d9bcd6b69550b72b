package dev.millrace.server.importer;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Scans;

/** Knows which event ids the log holds. It reads a stream when first asked about it, and only then. */
final class StoredIds {
    private final Client client;
    private final Fingerprints streams = new Fingerprints();
    private final Fingerprints ids = new Fingerprints();

    StoredIds(Client client) {
        this.client = client;
    }

    boolean contains(Item item) {
        if (streams.put(Fingerprints.of(item.name()), 0) == Fingerprints.ABSENT) {
            load(item.name());
        }
        return ids.get(fingerprint(item.name(), item.id())) != Fingerprints.ABSENT;
    }

    private void load(String stream) {
        try {
            Scans.events(client, Request.get("streams", stream), null, Long.MAX_VALUE, event -> {
                ids.put(fingerprint(stream, event.get("id").text()), 0);
                return true;
            });
        } catch (MillraceException e) {
            if (e.code() != Code.NOT_FOUND) {
                throw e;
            }
        }
    }

    private static long fingerprint(String stream, String id) {
        return Fingerprints.of(stream + "\n" + id);
    }
}
