package dev.millrace.server.cli.log;

import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.server.importer.EventTemplates;
import dev.millrace.server.importer.ImportSummary;
import dev.millrace.server.importer.Importer;
import dev.millrace.server.importer.dedup.Repeats;
import dev.millrace.server.importer.parse.FileOptions;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Import JSON Lines, JSON or CSV into the log or a collection.",
        footer = {
            "",
            "A template is text with fields in braces, and {#} for the record's number:",
            "  millrace import orders.csv --stream 'order-{id}' --type '{status}' --numbers amount"
        })
public final class ImportCommand extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "A file in UTF-8, or - for standard input.")
    private String file = "";

    @Option(
            names = "--stream",
            paramLabel = "TEMPLATE",
            description = "Take each record as the data of an event in this stream.")
    private @Nullable String stream;

    @Option(names = "--type", paramLabel = "TEMPLATE", description = "The event's type. Default: Imported.")
    private @Nullable String type;

    @Option(names = "--id", paramLabel = "TEMPLATE", description = "The event's id. Default: made from its content.")
    private @Nullable String id;

    @Option(names = "--time", paramLabel = "TEMPLATE", description = "When the event happened. Default: now.")
    private @Nullable String time;

    @Option(names = "--tag", paramLabel = "TEMPLATE", description = "A tag for the event. Repeat it for several.")
    private List<String> tags = new ArrayList<>();

    @Option(names = "--collection", paramLabel = "NAME", description = "Put the records into this collection.")
    private @Nullable String collection;

    @Option(names = "--key", paramLabel = "TEMPLATE", description = "The document's key.")
    private @Nullable String key;

    @Option(
            names = "--records",
            paramLabel = "PATH",
            description = "Where the array of records is in a JSON file, such as data.items.")
    private @Nullable String records;

    @Option(
            names = "--numbers",
            paramLabel = "COLUMNS",
            split = ",",
            hideParamSyntax = true,
            description = "The CSV columns that hold numbers, separated by commas.")
    private List<String> numbers = new ArrayList<>();

    @Option(
            names = "--columns",
            paramLabel = "NAMES",
            split = ",",
            hideParamSyntax = true,
            description = "The columns of a CSV file without a header, separated by commas.")
    private List<String> columns = new ArrayList<>();

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "What separates CSV cells: a character, or tab. Default: as the header shows.")
    private @Nullable String delimiter;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark, for numbers such as 1,234.")
    private FileOptions.@Nullable Decimal decimal;

    @Option(
            names = "--dates",
            paramLabel = "FORM",
            description = "dmy or mdy for dates such as 01/02/2024; millis, seconds or excel for numbers.")
    private FileOptions.@Nullable Dates dates;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of times without an offset, such as UTC or Europe/Paris.")
    private @Nullable String zone;

    @Option(
            names = "--repeats",
            paramLabel = "skip|add",
            description = "Leave out records that are like earlier ones, or add them. Default: ask if in doubt.")
    private @Nullable Repeats repeats;

    @Option(names = "--dry-run", description = "Check everything and show what would be imported, but write nothing.")
    private boolean dryRun;

    @Override
    protected void run(RemoteMillrace client) throws IOException {
        Importer importer = importer(client.http());
        try (ImportFile input = file.equals("-") ? ImportFile.of(shell.in()) : ImportFile.of(resolve(Path.of(file)))) {
            report(dryRun ? importer.preview(input, out::progress) : importer.run(input, out::progress));
        }
    }

    private void report(ImportSummary summary) {
        String verb = dryRun ? "Would import" : "Imported";
        if (json) {
            out.json(Json.of(summary));
        } else if (summary.records() == 0) {
            out.line(verb + " nothing: there are no records in " + name() + ".");
        } else {
            out.line(verb + " " + TerminalText.count(summary.imported(), collection == null ? "event" : "document")
                    + (summary.present() == 0
                            ? "."
                            : "; " + TerminalText.number(summary.present()) + " already present."));
            summary.notes().forEach(out::line);
            if (summary.sample() != null) {
                summary.sample().forEach(record -> out.line(record.toString()));
            }
        }
    }

    private Importer importer(ApiClient client) {
        require(columns.stream().noneMatch(String::isBlank), "--columns takes a name for each column");
        var layout = new FileOptions(
                name(),
                records,
                delimiter(),
                columns,
                numbers,
                decimal,
                dates,
                zone == null ? null : parse("--zone", zone, ZoneId::of));
        var templates = new EventTemplates(
                template("--stream", stream),
                template("--type", type),
                template("--id", id),
                template("--time", time),
                tags.stream().map(tag -> parse("--tag", tag, Template::new)).toList());
        if (collection == null) {
            require(key == null, "--key needs --collection");
            return Importer.toLog(client, layout, templates, repeats);
        }
        require(
                templates.equals(EventTemplates.NONE),
                "--stream, --type, --id, --time and --tag are for events; a collection takes --key");
        require(
                repeats == null,
                "--repeats is for events; in a collection, a record replaces the document with its key");
        return Importer.toCollection(client, layout, collection, template("--key", key));
    }

    private String name() {
        return file.equals("-") ? "standard input" : file;
    }

    private @Nullable Character delimiter() {
        if (delimiter == null) {
            return null;
        }
        require(records == null, "--records is for JSON and --delimiter for CSV; give one");
        require(
                delimiter.matches("tab|\\\\t|[^\"\\r\\n]"),
                "--delimiter takes one character other than a quote, or tab");
        return delimiter.length() == 1 ? delimiter.charAt(0) : '\t';
    }

    private @Nullable Template template(String option, @Nullable String text) {
        return text == null ? null : parse(option, text, Template::new);
    }
}
