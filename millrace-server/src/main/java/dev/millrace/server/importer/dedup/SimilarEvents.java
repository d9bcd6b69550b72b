package dev.millrace.server.importer.dedup;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import dev.millrace.server.importer.parse.Columns;
import dev.millrace.server.importer.parse.NumberFormats;
import dev.millrace.server.importer.parse.TimeFormats;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import java.text.Normalizer;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds events that may be a record although their ids differ: it was imported with other options, or the file has been
 * saved again, or has gained, lost or renamed a column. A match only makes the import ask the user, so the comparison is loose.
 */
public final class SimilarEvents {
    private static final int MOST_SHAPES = 16;
    private static final int MOST_NAMES = 1_000;
    private static final Pattern FIGURE = Pattern.compile("\\+?(-?)0*(\\d+)(?:[.,](\\d+))?(e[-+]?\\d{1,9})?");
    private static final Pattern GROUPED = Pattern.compile("-?\\d{1,3}([,.'\\h])\\d{3}(?:\\1\\d{3})*[.,]\\d+");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})");

    private final FileInventory file;
    private final Map<String, String> foldedNames = new HashMap<>();
    private final Fingerprints counts = new Fingerprints();

    private final Fingerprints recordedAt = new Fingerprints();
    private @Nullable Instant firstFound;

    /** The fields that the file shares with events which have more or fewer. */
    private final Set<Set<String>> shapes = new HashSet<>();

    SimilarEvents(FileInventory file) {
        this.file = file;
    }

    /** Returns a fingerprint of cells in their order. Ids hold it, so it must never change. */
    public static long ofCells(Stream<String> cells) {
        return shorten(
                cells.map(SimilarEvents::loose).filter(cell -> !cell.isEmpty()).collect(Collectors.joining("\n")));
    }

    /** Returns a fingerprint of the id that a whole event gets when no option replaces its parts. */
    public static long ofId(String derivedId) {
        return DerivedIds.contentOf(derivedId) >>> 2;
    }

    /** Adds an event that is none of the file's records. */
    void addStored(JsonObject event, ImportMark.@Nullable Id id) {
        if (!file.hasComparable()) {
            if (id != null && id.written() != 0) {
                count(event, Set.of(id.written()));
            }
            return;
        }
        Json data = event.get("data");
        Map<String, Json> properties = JsonObject.of(data).properties();
        Map<String, String> fields = fields(properties, UnaryOperator.identity());
        // Without their names, values say too little to be compared with an application's events.
        Set<Long> keys = keys(data, properties, fields, id != null);
        if (id != null && id.written() != 0) {
            keys.add(id.written());
        }
        Set<String> shared = new HashSet<>(fields.keySet());
        shared.retainAll(file.fields());
        boolean oneHasMore = (shared.size() == fields.size())
                != (shared.size() == file.fields().size());
        if (id != null && oneHasMore && !shared.isEmpty() && (shapes.contains(shared) || shapes.size() < MOST_SHAPES)) {
            shapes.add(shared);
            keys.add(named(event.text("type"), fields, shared));
        }
        count(event, keys);
    }

    /** Returns whether an event is like the item. Each event matches one item at most. */
    boolean claim(ImportItem item) {
        if (counts.size() == 0) {
            return false;
        }
        Set<Long> keys = new HashSet<>(Set.of(item.traits().written()));
        if (item.traits().derived() && !item.traits().comparable()) {
            keys.add(ofId(item.id()));
        }
        if (item.traits().comparable()) {
            var event = JsonObject.of(item.json());
            Json data = event.get("data");
            Map<String, Json> properties = JsonObject.of(data).properties();
            Stream<UnaryOperator<String>> spellings = Stream.of(UnaryOperator.identity());
            if (properties.values().stream()
                    .anyMatch(value -> YEAR_LAST.matcher(JsonObject.text(value)).matches())) {
                // A spreadsheet saves 2024-05-01 as 01/05/2024 or as 5/1/2024.
                spellings = Stream.of(
                        UnaryOperator.identity(), text -> yearFirst(text, 2, 1), text -> yearFirst(text, 1, 2));
            }
            spellings.map(respell -> fields(properties, respell)).forEach(fields -> {
                keys.addAll(keys(data, properties, fields, true));
                shapes.forEach(shape -> keys.add(named(event.text("type"), fields, shape)));
            });
        }
        long stream = Fingerprints.of(item.name());
        boolean found = false;
        for (long key : keys) {
            long counted = within(stream, key);
            if (counts.get(counted) > 0) {
                counts.add(counted, -1);
                found = true;
                firstFound = firstFound != null ? firstFound : Instant.ofEpochSecond(recordedAt.get(counted));
            }
        }
        return found;
    }

    /** Returns when the first event that was claimed had been written. */
    Instant firstFound() {
        return requireNonNull(firstFound);
    }

    private void count(JsonObject event, Set<Long> keys) {
        long second = Instant.parse(event.text("recordedAt")).getEpochSecond();
        long stream = Fingerprints.of(event.text("stream"));
        for (long key : keys) {
            long counted = within(stream, key);
            counts.add(counted, 1);
            recordedAt.put(counted, second);
        }
    }

    private Set<Long> keys(Json data, Map<String, Json> properties, Map<String, String> fields, boolean byValuesToo) {
        Set<Long> keys = new HashSet<>();
        keys.add(data.isObject() ? named("", fields, fields.keySet()) : shorten("\t" + CanonicalJson.of(data)));
        if (byValuesToo && file.isTable() && data.isObject()) {
            keys.add(ofCells(properties.values().stream().map(SimilarEvents::text)));
        }
        return keys;
    }

    private Map<String, String> fields(Map<String, Json> properties, UnaryOperator<String> respell) {
        Map<String, String> fields = new TreeMap<>();
        properties.forEach((name, value) -> fields.put(foldedName(name), loose(respell.apply(text(value)))));
        return fields;
    }

    private String foldedName(String name) {
        return foldedNames.size() < MOST_NAMES ? foldedNames.computeIfAbsent(name, Columns::fold) : Columns.fold(name);
    }

    /** Leaves out empty values, and a first column without a heading, which tends to number the rows. */
    private static long named(String type, Map<String, String> fields, Set<String> names) {
        return shorten(fields.entrySet().stream()
                .filter(field -> names.contains(field.getKey())
                        && !field.getValue().isEmpty()
                        && !field.getKey().equals(Columns.unnamed(0)))
                .map(field -> field.getKey() + "=" + field.getValue())
                .collect(Collectors.joining("\n", "\t" + type + "\t", "")));
    }

    private static String text(Json value) {
        return value.isNull()
                ? ""
                : value.isObject() || JsonObject.isArray(value) ? CanonicalJson.of(value) : JsonObject.text(value);
    }

    private static String loose(String cell) {
        String text = TimeFormats.canonical(Normalizer.normalize(cell.strip(), Normalizer.Form.NFC))
                .toLowerCase(Locale.ROOT);
        Matcher figure = text.length() <= Limits.ID_BYTES ? FIGURE.matcher(ungrouped(text)) : null;
        return figure == null || !figure.matches()
                ? text
                : NumberFormats.canonical(figure.group(1)
                        + figure.group(2)
                        + (figure.group(3) == null ? "" : "." + figure.group(3))
                        + Objects.toString(figure.group(4), ""));
    }

    private static String ungrouped(String text) {
        Matcher grouped = GROUPED.matcher(text);
        return grouped.matches() ? text.replace(grouped.group(1), "") : text;
    }

    private static String yearFirst(String text, int month, int day) {
        Matcher date = YEAR_LAST.matcher(text);
        return date.matches() ? date.group(3) + "-" + padded(date.group(month)) + "-" + padded(date.group(day)) : text;
    }

    private static String padded(String digits) {
        return digits.length() == 1 ? "0" + digits : digits;
    }

    /** Twelve digits in base 36 hold the result. */
    private static long shorten(String text) {
        return Fingerprints.of(text) >>> 2;
    }

    /** Both are hashes already. */
    private static long within(long stream, long key) {
        return stream ^ key;
    }
}
