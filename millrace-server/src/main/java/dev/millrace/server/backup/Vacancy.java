package dev.millrace.server.backup;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Scans;
import dev.millrace.server.client.Value;
import dev.millrace.server.importer.Fingerprints;
import dev.millrace.server.importer.Meaning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks that a deployment can take a backup: it has the collections, and holds nothing but what an earlier restore of
 * the same backup may have left.
 */
final class Vacancy {
    private static final List<String> SAME_IN_A_COPY =
            List.of("stream", "version", "id", "type", "data", "dataBase64", "metadata");

    private Vacancy() {}

    static void check(Client client, Path directory, Manifest manifest) throws IOException {
        List<String> collections = Scans.names(client, "collections");
        List<String> lacking = manifest.collections().keySet().stream()
                .filter(name -> !collections.contains(name))
                .toList();
        if (!lacking.isEmpty()) {
            throw new MillraceException(
                    Code.WRONG_STATE,
                    "the deployment lacks the backup's collections " + lacking
                            + "; declare them in its millrace.yaml and start it again. Nothing was written.");
        }
        checkLog(client, directory.resolve(Manifest.EVENTS));
        for (String name : collections) {
            var restorable = new Fingerprints();
            if (manifest.collections().containsKey(name)) {
                try (Stream<Value> entries = PartFile.read(directory.resolve(Manifest.fileOf(name)))) {
                    entries.forEach(entry -> restorable.put(fingerprint(entry), 0));
                }
            }
            Scans.entries(client, name, entry -> {
                if (restorable.get(fingerprint(entry)) == Fingerprints.ABSENT) {
                    throw occupied("collection " + name + " has documents");
                }
            });
        }
    }

    /** A restore appends in order, so what it left is the start of the backup's log. */
    private static void checkLog(Client client, Path file) throws IOException {
        try (Stream<Value> events = PartFile.read(file)) {
            Iterator<Value> backup = events.iterator();
            Scans.log(client, Request.get("events"), Scans.head(client), stored -> {
                if (!backup.hasNext() || !isCopy(stored, backup.next())) {
                    throw occupied("its log has events");
                }
            });
        }
    }

    private static boolean isCopy(Value stored, Value original) {
        return SAME_IN_A_COPY.stream()
                .allMatch(member ->
                        stored.get(member).json().sameValue(original.get(member).json()));
    }

    private static long fingerprint(Value entry) {
        return Fingerprints.of(entry.get("key").text() + "\n"
                + Meaning.of(entry.get("document").json()));
    }

    private static MillraceException occupied(String holder) {
        return new MillraceException(
                Code.WRONG_STATE,
                "the deployment holds other data: " + holder
                        + " that the backup does not; restore into an empty deployment. Nothing was written.");
    }
}
