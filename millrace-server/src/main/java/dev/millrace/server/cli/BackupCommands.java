package dev.millrace.server.cli;

import dev.millrace.client.Client;
import dev.millrace.json.Json;
import dev.millrace.server.backup.Backup;
import dev.millrace.server.backup.Manifest;
import dev.millrace.server.backup.Restore;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code backup} and {@code restore}. */
abstract class BackupCommands extends ClientCommand {
    @Parameters(paramLabel = "DIR", description = "The backup's directory.")
    Path directory = Path.of("");

    final void report(String verb, Manifest manifest) {
        if (json) {
            out.json(Json.of(manifest));
            return;
        }
        long documents = manifest.collections().values().stream()
                .mapToLong(Manifest.Part::count)
                .sum();
        out.line(verb + " " + Text.count(manifest.events().count(), "event") + ", "
                + Text.count(manifest.views().count(), "view") + " and "
                + Text.count(manifest.collections().size(), "collection")
                + (manifest.collections().isEmpty() ? "." : " with " + Text.count(documents, "document") + "."));
    }

    @Command(description = "Copy the log, the collections and the views' definitions into a new directory.")
    static final class Take extends BackupCommands {
        @Override
        void run(Client client) throws IOException {
            report("Backed up", new Backup(client, out::progress).into(resolve(directory)));
        }
    }

    @Command(description = "Fill a running, empty deployment from a backup.")
    static final class Bring extends BackupCommands {
        @Override
        void run(Client client) throws IOException {
            var restore = new Restore(client, out::progress);
            report("Restored", restore.from(resolve(directory)));
            restore.notes().forEach(out::note);
        }
    }
}
