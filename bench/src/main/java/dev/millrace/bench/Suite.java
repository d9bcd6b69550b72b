package dev.millrace.bench;

import dev.millrace.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The rows that share one set-up. */
@SuppressWarnings("ImmutableEnumChecker") // The bodies are static methods, and the lists unmodifiable.
enum Suite {
    APPEND_POSTGRES(
            PostgresAppends::run,
            "append-postgres-64",
            "append-postgres-64-spread",
            "append-postgres-1",
            "append-postgres-64-axon",
            "append-postgres-64-random"),
    EMBEDDED_LOG(EmbeddedLog::run, "append-embedded-64", "append-embedded-batch", "read-embedded"),
    DECISIONS(Decisions::run, "decide-postgres-64", "growth-tag", "growth-tag-postgres"),
    REBUILD(Rebuilds::run, "rebuild-postgres"),
    SEARCH(Searches::run, "reindex-elasticsearch", "reindex-same-bodies", "searchable-delay"),
    SOURCE_INTAKE(SourceIntake::run, "source-changes", "source-scan"),
    SOURCE_SEARCH(SourceSearches::run, "source-elasticsearch", "source-delay"),
    RELEVANCE(Relevance::run, "relevance-cacm", "relevance-cacm-elasticsearch", "relevance-cacm-opensearch"),
    GRID(Grids::run, "grid-get", "grid-indexed", "grid-memory"),
    DISK(DiskReads::run, "disk-get"),
    SEARCH_BOX(SearchBox::run, "search-best"),
    GROWTH(Growth::run, "growth"),
    FOLD_GROWTH(FoldGrowth::run, "growth-keys", "growth-keys-java", "growth-array", "growth-array-java"),
    VIEWS(ManyViews::run, "views-50-threads", "views-50-idle", "views-50-calls", "views-50"),
    READ_GROWTH(ReadGrowth::run, "growth-pages", "growth-verify"),
    FOLDS(Folds::run, "fold-jq", "ready", "first-read", "idle-cpu", "command-start"),
    HTTP(HttpLatency::run, "http-append-p50", "http-append-p99", "http-get-p50", "http-get-p99"),
    FOUNDATIONDB(FoundationDbAppends::run, "append-foundationdb-64");

    private final Body body;
    private final List<String> rows;

    /** A suite's code. */
    interface Body {
        void run(Run run) throws Exception;
    }

    Suite(Body body, String... rows) {
        this.body = body;
        this.rows = List.of(rows);
    }

    boolean isWantedBy(Options options) {
        return rows.stream().anyMatch(options::wants);
    }

    /** Takes the suite's name, a directory for its data, a file for its results, and the user's options. */
    public static void main(String[] arguments) throws Exception {
        var run = new Run(Options.parse(List.of(arguments).subList(3, arguments.length)), Path.of(arguments[1]));
        valueOf(arguments[0]).body.run(run);
        Files.write(Path.of(arguments[2]), Json.of(run.results()).bytes());
        // Not every peer ends its threads.
        System.exit(0);
    }
}
