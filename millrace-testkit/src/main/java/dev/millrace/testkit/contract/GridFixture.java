package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.Grid;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.grid.GridMap;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Revision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fresh map with a few fields, and short ways to fill and read it. */
public record GridFixture(String name, GridMap map) {
    public static final Schema SCHEMA = new Schema(List.of(
            Field.keyword("tag").indexed(),
            Field.number("size").indexed(),
            Field.date("at").indexed(),
            Field.bool("open").indexed(),
            Field.keyword("note")));

    public static final long TOKEN = 7;
    public static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    /** Up to where {@link #load} says that the map is complete. */
    public static final Position LOADED = new Position(10, 0);

    public static GridFixture fresh(Grid grid) {
        return open(grid, "map-" + UUID.randomUUID());
    }

    public static GridFixture open(Grid grid, String name) {
        return new GridFixture(name, grid.map(name, SCHEMA));
    }

    public static GridEntry entry(String key, long revision, Document.State state, String body) {
        return new GridEntry(
                key, new Revision(revision), new Position(revision, 0), state, Json.parse(body), null, null);
    }

    public static GridEntry present(String key, long revision, String body) {
        return entry(key, revision, Document.State.PRESENT, body);
    }

    /** Returns documents k0, k1 and so on, each with its number as size and one of ten tags. */
    public static List<GridEntry> numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> present("k" + i, 1, "{\"tag\":\"t" + i % 10 + "\",\"size\":" + i + "}"))
                .toList();
    }

    public Map<Integer, Mark> changeAll(MarkChange change) {
        return map.change(PartitionSet.ALL.stream()
                .boxed()
                .collect(Collectors.toMap(partition -> partition, partition -> change)));
    }

    public GridFixture load(List<GridEntry> entries) {
        changeAll(new MarkChange.Plant(TOKEN));
        assertThat(put(TOKEN, entries)).isEmpty();
        changeAll(new MarkChange.Loaded(TOKEN, LOADED));
        return this;
    }

    public PartitionSet put(long token, List<GridEntry> entries) {
        return map.put(
                PartitionSet.ALL.stream().boxed().collect(Collectors.toMap(partition -> partition, partition -> token)),
                entries);
    }

    public @Nullable GridEntry get(String key) {
        return map.get(key, LOADED).orElseThrow().entry();
    }

    /** Returns the keys that pass a condition, in order, or nothing if the map is not complete. */
    public Optional<List<String>> tryKeys(String condition) {
        return map.run(QueryPlans.page(SCHEMA, Query.where(condition).limit(Limits.PAGE_ITEMS)), LOADED, NOW)
                .map(answer ->
                        answer.result().documents().stream().map(Keyed::key).toList());
    }

    public List<String> keys(String condition) {
        return tryKeys(condition).orElseThrow();
    }

    /** Returns the numbers of documents and of problems. */
    public List<Long> counts() {
        Census census = map.census().orElseThrow();
        return List.of(census.documents(), census.problems());
    }
}
