package dev.millrace.acceptance.query;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Appended;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.View;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Seeded random documents, drawn from few enough values that filters match some and orders have ties. */
final class Things {
    static final List<Field> SCALARS = List.of(
            Field.keyword("name"),
            Field.text("note"),
            Field.number("value"),
            Field.bool("ok"),
            Field.date("time"),
            Field.keyword("ship.to"),
            Field.keyword("next"));
    static final List<Field> ARRAYS = List.of(Field.keyword("tags"), Field.number("sizes"));
    static final List<Field> FIELDS =
            Stream.concat(SCALARS.stream(), ARRAYS.stream()).toList();

    private static final List<String> TEXTS = List.of(
            "",
            "a",
            "A",
            "ab",
            "a b",
            "o'hara",
            "say \"hi\"",
            "50%",
            "a_b",
            "a\\b",
            "?",
            "a*",
            "é",
            "e\u0301",
            "\uFB01",
            "😀",
            "a😀b",
            "null");
    private static final List<String> NUMBERS = List.of(
            "0",
            "0.00",
            "5",
            "5.0",
            "5.000",
            "-5",
            "-5.01",
            "0.1",
            "0.2",
            "10",
            "1E+1",
            "99.99",
            "9007199254740992",
            "9007199254740993",
            "-0.0000001",
            "1.000000000000000000000000000000000000001",
            "1");
    private static final List<String> TIMES = List.of(
            "1969-12-31T23:59:59.5Z",
            "1970-01-01T00:00:00Z",
            "2020-02-29T12:00:00Z",
            "2020-02-29T13:00:00+01:00",
            "2020-02-29T12:00:00.000001Z",
            "2400-01-01T00:00:00-05:00");

    final Random random;

    /** Each document by key, flat: a path is one name. A field may be missing or null. */
    final Map<String, Map<String, Object>> documents = new LinkedHashMap<>();

    Things(int count) {
        long seed = Long.getLong("millrace.seed", System.nanoTime());
        System.out.println("-Dmillrace.seed=" + seed);
        this.random = new Random(seed);
        for (int i = 0; i < count; i++) {
            documents.put(oneOf(TEXTS) + i, document());
        }
    }

    static View<Json> view(String name, boolean indexed) {
        View<Json> view = View.of(name, Json.class).latest();
        for (Field field : FIELDS) {
            view = view.field(indexed ? field.indexed() : field);
        }
        return view;
    }

    /** Appends the documents over earlier versions, and some that are deleted again: indexes must forget both. */
    void appendTo(Millrace millrace) {
        List<CompletableFuture<Appended>> appends = new ArrayList<>();
        BiConsumer<String, Object> append =
                (key, data) -> appends.add(millrace.log().appendAsync(key, Expected.any(), NewEvent.of("Set", data)));
        List<String> deleted = List.of("gone-1", "gone-2", "gone-3");
        Stream.concat(deleted.stream(), documents.keySet().stream()).forEach(key -> append.accept(key, document()));
        appends.forEach(CompletableFuture::join);
        millrace.views().forEach(view -> Answers.reader(millrace, view.name()).query(Query.all()));
        deleted.forEach(key -> append.accept(key, null));
        documents.forEach((key, flat) -> {
            var nested = new HashMap<>(flat);
            nested.put("ship", Collections.singletonMap("to", nested.remove("ship.to")));
            append.accept(key, nested);
        });
        appends.forEach(CompletableFuture::join);
    }

    Object value(Field field) {
        if (field.name().equals("next") || field.equals(Schema.KEY)) {
            return documents.isEmpty() || random.nextInt(8) == 0 ? "gone-1" : oneOf(List.copyOf(documents.keySet()));
        }
        return switch (field.type()) {
            case KEYWORD, TEXT -> oneOf(TEXTS);
            case NUMBER -> new BigDecimal(oneOf(NUMBERS));
            case BOOLEAN -> random.nextBoolean();
            case DATE -> OffsetDateTime.parse(oneOf(TIMES));
        };
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Map<String, Object> document() {
        var document = new HashMap<String, Object>();
        for (Field field : FIELDS) {
            int roll = random.nextInt(8);
            if (roll == 0) {
                document.put(field.name(), null);
            } else if (roll > 1) {
                Stream<Object> values = Stream.generate(() -> value(field));
                document.put(
                        field.name(),
                        ARRAYS.contains(field) ? values.limit(random.nextInt(4)).toList() : value(field));
            }
        }
        return document;
    }
}
