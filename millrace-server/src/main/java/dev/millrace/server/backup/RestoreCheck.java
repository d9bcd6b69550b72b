package dev.millrace.server.backup;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.http.Scans;
import dev.millrace.server.importer.dedup.CanonicalJson;
import dev.millrace.server.importer.spool.Fingerprints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks that a backup can be restored into a deployment: it has the collections, and holds nothing but what an earlier restore of
 * the same backup may have left.
 */
final class RestoreCheck {
    private static final List<String> SAME_IN_A_COPY =
            List.of("stream", "version", "id", "type", "tags", "data", "dataBase64", "metadata");

    private RestoreCheck() {}

    static void check(ApiClient client, Path directory, Manifest manifest) throws IOException {
        List<String> collections = Scans.names(client, "collections");
        List<String> lacking = manifest.collections().keySet().stream()
                .filter(name -> !collections.contains(name))
                .toList();
        if (!lacking.isEmpty()) {
            throw Code.WRONG_STATE.failure("the deployment lacks the backup's collections " + lacking
                    + "; declare them in its millrace.yaml and start it again. Nothing was written.");
        }
        checkLog(client, directory.resolve(Manifest.EVENTS));
        for (String name : collections) {
            var restorable = new Fingerprints();
            if (manifest.collections().containsKey(name)) {
                try (Stream<JsonObject> entries = BackupFiles.read(directory.resolve(Manifest.fileOf(name)))) {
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

    /** A restore appends in order, so what it left is the start of the backup's log, less what retention has deleted since. */
    private static void checkLog(ApiClient client, Path file) throws IOException {
        try (Stream<JsonObject> events = BackupFiles.read(file)) {
            Iterator<JsonObject> backup = events.iterator();
            boolean isShortened = !Backup.expiredIn(client).isEmpty();
            Scans.log(client, ApiCall.get("events"), Scans.head(client), stored -> {
                boolean isFound = false;
                while (!isFound && backup.hasNext()) {
                    isFound = isCopy(stored, backup.next());
                    if (!isShortened) {
                        break;
                    }
                }
                if (!isFound) {
                    throw occupied("its log has events");
                }
            });
        }
    }

    private static boolean isCopy(JsonObject stored, JsonObject original) {
        return (stored.has("expired") ? List.of("stream", "version", "id") : SAME_IN_A_COPY)
                .stream().allMatch(property -> stored.get(property).sameValue(original.get(property)));
    }

    private static long fingerprint(JsonObject entry) {
        return Fingerprints.of(entry.text("key") + "\n" + CanonicalJson.of(entry.get("document")));
    }

    private static MillraceException occupied(String holder) {
        return Code.WRONG_STATE.failure("the deployment holds other data: " + holder
                + " that the backup does not; restore into an empty deployment. Nothing was written.");
    }
}
