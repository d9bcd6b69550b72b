package dev.millrace.internal.view.write;

import static java.util.Objects.requireNonNull;

import dev.millrace.document.Document;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridEntry;
import dev.millrace.spi.query.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Adds documents up by partition, under each of some schemas, and tells whether the sums can be trusted. For one thread. */
final class CensusSums {
    private final Map<String, Schema> schemas;
    private final Progress began;
    private final Map<String, Map<Integer, Census>> sums = new HashMap<>();

    /** Of the documents that were found in the table. */
    private final Map<Integer, Position> newest = new HashMap<>();

    /** Takes the schemas by the names of their counts, and the checkpoints from before any document was read. */
    CensusSums(Map<String, Schema> schemas, Progress began) {
        this.schemas = schemas;
        this.began = began;
        schemas.keySet().forEach(name -> sums.put(name, new HashMap<>()));
    }

    /** Notes a document that has been read, or found missing. */
    void noteFound(Document stored) {
        newest.merge(stored.partition(), stored.position(), Position::max);
    }

    boolean hasFoundIn(int partition) {
        return newest.containsKey(partition);
    }

    Position newest(int partition) {
        return newest.getOrDefault(partition, Position.START);
    }

    void add(Document document) {
        count(document, UnaryOperator.identity());
    }

    void subtract(Document document) {
        count(document, Census.EMPTY::minus);
    }

    /** Returns whether what was found in a partition is just what its checkpoint stands for. */
    boolean isAsOfCheckpoint(int partition, Progress now) {
        return now.copy().equals(began.copy())
                && now.of(partition).equals(began.of(partition))
                && !newest(partition).isAfter(now.of(partition));
    }

    /** Returns, for each schema, what a function makes of its saved counts and its sums. */
    Map<String, Counts> combineWith(Progress now, BiFunction<Counts, IntFunction<Census>, Counts> combination) {
        var all = new HashMap<String, Counts>();
        sums.forEach((name, sum) -> all.put(
                name, combination.apply(now.countsOf(name), partition -> sum.getOrDefault(partition, Census.EMPTY))));
        return all;
    }

    private void count(Document document, UnaryOperator<Census> sign) {
        int partition = document.partition();
        GridEntry entry = GridEntry.of(document);
        sums.forEach((name, sum) ->
                sum.merge(partition, sign.apply(Census.of(entry, requireNonNull(schemas.get(name)))), Census::plus));
    }
}
