package dev.millrace.server.cli.log;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.json.Json;
import dev.millrace.server.backup.Backup;
import dev.millrace.server.backup.Manifest;
import dev.millrace.server.backup.Restore;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.TerminalText;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code backup} and {@code restore}. */
public abstract class BackupCommands extends ClientCommand {
    @Parameters(paramLabel = "DIR", description = "The backup's directory.")
    Path directory = Path.of("");

    final void report(String verb, Manifest manifest) {
        if (json) {
            out.json(Json.of(manifest));
            return;
        }
        long documents = manifest.collections().values().stream()
                .mapToLong(Manifest.FileSummary::count)
                .sum();
        out.line(verb + " " + TerminalText.count(manifest.events().count(), "event") + ", "
                + (manifest.consumers() == null
                        ? ""
                        : TerminalText.count(manifest.consumers().saved().size(), "consumer") + ", ")
                + TerminalText.count(manifest.views().count(), "view") + " and "
                + TerminalText.count(manifest.collections().size(), "collection")
                + (manifest.collections().isEmpty()
                        ? "."
                        : " with " + TerminalText.count(documents, "document") + "."));
    }

    @Command(description = "Copy the log, collections, views' definitions and consumers into a new directory.")
    public static final class BackupCommand extends BackupCommands {
        @Override
        protected void run(RemoteMillrace client) throws IOException {
            var backup = new Backup(client.http(), out::progress);
            report("Backed up", backup.into(resolve(directory)));
            backup.notes().forEach(out::note);
        }
    }

    @Command(description = "Fill a running, empty deployment from a backup.")
    public static final class RestoreCommand extends BackupCommands {
        @Override
        protected void run(RemoteMillrace client) throws IOException {
            var restore = new Restore(client.http(), out::progress);
            report("Restored", restore.from(resolve(directory)));
            restore.notes().forEach(out::note);
        }
    }
}
